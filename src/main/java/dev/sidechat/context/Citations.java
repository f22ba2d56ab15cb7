package dev.sidechat.context;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads {@code [#N]} in an answer, also where a model groups them as in {@code [#3, #5-#7]}. */
public final class Citations {
  private static final Pattern GROUP = Pattern.compile("\\[#\\d[-–#\\d,; ]{0,200}]");
  private static final Pattern NUMBER = Pattern.compile("(?<!\\d)\\d{1,9}(?!\\d)");

  private Citations() {}

  /** The indexes of the cited messages that exist, in order of first mention. */
  static List<Integer> indexes(String answer, int size) {
    if (!answer.contains("[#")) {
      return List.of();
    }
    Set<Integer> indexes = new LinkedHashSet<>();
    for (Matcher group = GROUP.matcher(answer); group.find(); ) {
      refs(group.group())
          .filter(ref -> ref >= 1 && ref <= size)
          .forEach(ref -> indexes.add(ref - 1));
    }
    return List.copyOf(indexes);
  }

  /** Puts each ref's {@code mark} in place of a citation. One whose marks are all empty stays. */
  public static String replace(String answer, IntFunction<String> mark) {
    return GROUP
        .matcher(answer)
        .replaceAll(
            group -> {
              String marks = refs(group.group()).mapToObj(mark).collect(Collectors.joining());
              return Matcher.quoteReplacement(marks.isEmpty() ? group.group() : marks);
            });
  }

  private static IntStream refs(String group) {
    return NUMBER.matcher(group).results().mapToInt(number -> Integer.parseInt(number.group()));
  }
}
