package dev.sidechat.context;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code [#N]} in an answer, also where a model groups them as in {@code [#3, #5-#7]}. */
final class Citations {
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
      for (Matcher number = NUMBER.matcher(group.group()); number.find(); ) {
        int ref = Integer.parseInt(number.group());
        if (ref >= 1 && ref <= size) {
          indexes.add(ref - 1);
        }
      }
    }
    return List.copyOf(indexes);
  }
}
