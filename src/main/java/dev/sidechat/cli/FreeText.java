package dev.sidechat.cli;

import dev.sidechat.command.NoteAction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/**
 * Tells a command's options from its text, which is often unquoted and about other programs'
 * options. Where either could be meant it refuses, since a wrong guess changes or misroutes a note.
 */
final class FreeText implements IParameterPreprocessor {
  private static final String END_OF_OPTIONS = "--";

  @Override
  public boolean preprocess(
      Stack<String> stack, CommandSpec command, @Nullable ArgSpec arg, Map<String, Object> info) {
    List<String> args = new ArrayList<>(stack);
    Collections.reverse(args);
    List<String> sorted = new Line(command, args).optionsFirst();
    Collections.reverse(sorted);
    stack.clear();
    stack.addAll(sorted);
    return false;
  }

  private static final class Line {
    private final CommandSpec command;
    private final List<String> args;

    Line(CommandSpec command, List<String> args) {
      this.command = command;
      this.args = args;
    }

    List<String> optionsFirst() {
      int start = skipOptions(0);
      if (start == args.size() || args.get(start).equals(END_OF_OPTIONS)) {
        return args;
      }
      refuseUnknownOption(start);
      int end = endOfText(start);
      List<String> sorted = new ArrayList<>(args.subList(0, start));
      sorted.addAll(args.subList(end, args.size()));
      sorted.add(END_OF_OPTIONS);
      sorted.addAll(args.subList(start, end));
      return sorted;
    }

    private int endOfText(int start) {
      int end = start + 1;
      while (end < args.size() && !looksLikeOption(end) && option(end) == null) {
        end++;
      }
      if (end < args.size() && isComplete(start, end)) {
        int rest = skipOptions(end);
        if (rest < args.size()) {
          refuseUnknownOption(rest);
          throw ambiguous(end);
        }
        return end;
      }
      for (int at = end; at < args.size(); at++) {
        if (option(at) != null && onlyOptionsFrom(at)) {
          throw ambiguous(at);
        }
      }
      return args.size();
    }

    /** The shell has removed any quotes, so this goes by what they leave behind. */
    private boolean isComplete(int start, int end) {
      String text = String.join(" ", args.subList(start, end));
      if (command.name().equals("note") && NoteAction.parse(text).kind() != NoteAction.Kind.ADD) {
        return true;
      }
      return end == start + 1
          && (hasSpace(text) || text.endsWith("?") || text.equals("-") || namesSession(end));
    }

    private boolean namesSession(int from) {
      for (int at = from; at < args.size(); at++) {
        OptionSpec option = option(at);
        if (option != null && option.longestName().equals("--session")) {
          return onlyOptionsFrom(from);
        }
      }
      return false;
    }

    /** Unknown ones count, so that a misspelt option does not turn those before it into text. */
    private boolean onlyOptionsFrom(int from) {
      int at = skipOptions(from);
      return at == args.size() || (looksLikeOption(at) && onlyOptionsFrom(at + 1));
    }

    private int skipOptions(int from) {
      int at = from;
      for (OptionSpec option; at < args.size() && (option = option(at)) != null; ) {
        at += option.arity().min() > 0 && !args.get(at).contains("=") ? 2 : 1;
      }
      return Math.min(at, args.size());
    }

    /** Only a whole name counts: {@code -safe} is not {@code -s afe}. */
    private @Nullable OptionSpec option(int at) {
      return command.optionsMap().get(args.get(at).split("=", 2)[0]);
    }

    private boolean looksLikeOption(int at) {
      return args.get(at).matches("--?\\p{Alpha}\\S*");
    }

    private static boolean hasSpace(String text) {
      return text.chars().anyMatch(Character::isWhitespace);
    }

    private void refuseUnknownOption(int at) {
      if (looksLikeOption(at)) {
        throw new ParameterException(
            command.commandLine(),
            "Unknown option: '%s'. If it is text, put -- before the text."
                .formatted(args.get(at).split("=", 2)[0]));
      }
    }

    private ParameterException ambiguous(int at) {
      return new ParameterException(
          command.commandLine(),
          ("'%s' could be an option or part of the text, so nothing was done."
                  + " Put options before the text, or quote all of the text.")
              .formatted(args.get(at)));
    }
  }
}
