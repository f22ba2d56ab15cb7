package dev.sidechat.context.redact;

import static dev.sidechat.text.Substrings.containsAny;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Credentials in the places where particular programs take them on a command line. */
final class Commands {
  private static final int REACH = 320;

  /** What follows {@code echo} when its text goes to a program that reads a credential. */
  private static final Pattern PIPED =
      Pattern.compile(
          " (?:-\\w |\\\\?[\"']?%s[\\\\n]*+[\"']? )?([^|\\n;&]++)\\|[^|\\n;&]*?"
              + "(?:--(?:password|token)-stdin|--with-token|--passphrase-fd|sudo -k?S|chpasswd"
              + "|passwd --stdin|secret (?:set|put|create))");

  /** What follows {@code htpasswd} when its last argument is the password. */
  private static final Pattern BATCH =
      Pattern.compile(
          "(?= (?:-\\w++ (?:\\d++ )?)*?-\\w*b)(?: [^\\s|>;&\\\\]++){2,}? ([^ ]+?)(?= *(?:[|>;&\\n)]|\\\\n|\"[,}]|$))");

  private Commands() {}

  /** The credential that the program or option from {@code start} to {@code end} introduces. */
  static @Nullable Span after(String text, int start, int end) {
    if (text.charAt(start) == '-') {
      return option(text, start, end);
    }
    if (Chars.is(text, start, end, "echo") || Chars.is(text, start, end, "printf")) {
      return argumentIn(PIPED, text, end);
    }
    return Chars.is(text, start, end, "htpasswd") ? argumentIn(BATCH, text, end) : null;
  }

  /** The pattern's first group, without its quotes, unless it is a placeholder. */
  private static @Nullable Span argumentIn(Pattern pattern, String text, int from) {
    Matcher command = pattern.matcher(text).region(from, Math.min(text.length(), from + REACH));
    if (!command.lookingAt()) {
      return null;
    }
    int start = Values.skipOpeningQuote(text, command.start(1));
    int end = command.end(1);
    while (end > start && " \\\"'".indexOf(text.charAt(end - 1)) >= 0) {
      end--;
    }
    return end - start < 4 || Values.isPlaceholder(text.substring(start, end))
        ? null
        : new Span(start, end);
  }

  /** A short option means a credential only to some programs. */
  private static @Nullable Span option(String text, int start, int end) {
    if (text.startsWith("-p", start) && end > start + 2) {
      return isRunBy(text, start, "mysql", "mariadb", "7z ")
          ? Values.argument(text, start + 2)
          : null;
    }
    int value = Values.skipOpeningQuote(text, end + 1);
    return switch (Chars.at(text, end) == ' ' ? text.substring(start, end) : "") {
      case "-p" ->
          text.startsWith("sshpass ", start - "sshpass ".length())
              ? Values.argument(text, end + 1)
              : argumentFor(
                  text,
                  start,
                  end,
                  "docker login",
                  "podman login",
                  "az login",
                  "oc login",
                  "mongo ",
                  "mongosh ",
                  "mongodump ",
                  "mongorestore ");
      case "-P" -> argumentFor(text, start, end, "sqlcmd ", "zip ", "mosquitto_", "ipmitool ");
      case "-w" -> argumentFor(text, start, end, "ldapsearch ", "ldapadd ", "ldapmodify ");
      case "-a" -> argumentFor(text, start, end, "redis-cli", "valkey-cli");
      case "--body" -> argumentFor(text, start, end, "gh secret set");
      case "-u", "--user" ->
          isRunBy(text, start, "curl") ? Logins.password(text, value, /* inUrl= */ false) : null;
      case "-b", "--cookie" -> isRunBy(text, start, "curl") ? Logins.cookies(text, value) : null;
      default -> null;
    };
  }

  private static @Nullable Span argumentFor(String text, int start, int end, String... programs) {
    return isRunBy(text, start, programs) ? Values.argument(text, end + 1) : null;
  }

  private static boolean isRunBy(String text, int option, String... programs) {
    return containsAny(Chars.lineBefore(text, option), List.of(programs));
  }
}
