package dev.sidechat.context.redact;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Credentials that can be told by their own shape, wherever they stand. */
final class Tokens {
  /**
   * @param also the characters that its body may hold besides letters and digits
   * @param plain whether ordinary names also start this way, so that the body must look generated
   */
  private record Shape(String prefix, int minBody, String also, boolean plain) {}

  private static final int SHORTEST_NAME = 2;
  private static final List<List<Shape>> BY_FIRST_CHARACTER = new ArrayList<>();

  static {
    for (int c = 0; c < 128; c++) {
      BY_FIRST_CHARACTER.add(new ArrayList<>(0));
    }
    add("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- glptt-", 20, "_-", false);
    add("sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-v1- GOCSPX- pypi-AgE", 16, "_-", false);
    add("sk_live_ sk_test_ rk_live_ rk_test_ whsec_ shpat_ shpss_ shpca_", 16, "", false);
    add("xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xapp-", 12, "-", false);
    add(
        "AIza dop_v1_ doo_v1_ dckr_pat_ dckr_oat_ figd_ lin_api_ sntrys_ sntryu_ sb_secret_",
        24,
        "_-",
        false);
    add("AGE-SECRET-KEY- ATATT3 tskey- PMAK- glsa_ lsv2_ sq0atp- sq0csp-", 20, "_-=", false);
    add("ya29. hvs. dp.pt. dp.st.", 20, "_-.", false);
    add("npm_ hf_ gsk_ r8_ ntn_ sbp_ pplx-", 30, "", false);
    // The first line of a PEM private key, as Kubernetes and CI settings hold it in base64.
    for (String type : List.of("QUklWQVRF", "SU0EgUFJJ", "FQyBQUklW", "PUEVOU1NI")) {
      add("LS0tLS1CRUdJTiB" + type, 16, "+/=", false);
    }
    add("re_ fw_ pcsk_ csk-", 24, "_", true);
    add("sk- sk_ xai- nvapi- tvly- dapi key- secret_ SG.", 20, "_-.", true);
    add("hooks.slack.com/services/ discord.com/api/webhooks/", 20, "_-/", false);
  }

  private Tokens() {}

  private static void add(String prefixes, int minBody, String also, boolean plain) {
    for (String prefix : prefixes.split(" ")) {
      BY_FIRST_CHARACTER.get(prefix.charAt(0)).add(new Shape(prefix, minBody, also, plain));
    }
  }

  /** A token that starts with the name from {@code start} to {@code end}, or with a part of it. */
  static @Nullable Span within(String text, int start, int end) {
    if (end - start < SHORTEST_NAME) {
      return null;
    }
    // Only a long name, or one that a dot continues, has room for a token.
    if (end - start < 16 && Chars.at(text, end) != '.') {
      return botToken(text, end);
    }
    for (int at = start; at < end; at++) {
      if (at == start || !Chars.isAlphanumeric(text.charAt(at - 1)) || isAfterCode(text, at)) {
        int tokenEnd = endOfToken(text, at, at == start);
        if (tokenEnd > at) {
          return new Span(at, tokenEnd);
        }
      }
    }
    return botToken(text, end);
  }

  /** A text that is nothing but a generated string, as when a command prints a key. */
  static @Nullable Span alone(String text) {
    int end = Chars.endOfRun(text, 0, "_-+/=");
    boolean isToken =
        end >= 32
            && end <= 128
            && text.length() <= end + 2
            && text.substring(end).isBlank()
            && !text.startsWith("sha")
            && !text.startsWith("/")
            && Values.isMixedCase(text)
            && Chars.looksRandom(text, 0, end);
    return isToken ? new Span(0, end) : null;
  }

  /** A percent escape, or what is left of a terminal colour, runs into the token after it. */
  private static boolean isAfterCode(String text, int at) {
    return Chars.at(text, at - 3) == '%'
        || (text.charAt(at - 1) == 'm' && Chars.isDigit(Chars.at(text, at - 2)));
  }

  private static int endOfToken(String text, int start, boolean startsName) {
    if (startsName && text.startsWith("eyJ", start)) {
      return endOfWebToken(text, start);
    }
    int discord = startsName ? endOfDiscordToken(text, start) : start;
    if (discord > start) {
      return discord;
    }
    if (text.startsWith("AKIA", start) || text.startsWith("ASIA", start)) {
      return endOfAwsKeyId(text, start);
    }
    List<Shape> shapes = BY_FIRST_CHARACTER.get(text.charAt(start));
    for (int i = 0; i < shapes.size(); i++) {
      Shape shape = shapes.get(i);
      int body = start + shape.prefix().length();
      if (text.startsWith(shape.prefix(), start) && hasBody(text, body, shape)) {
        int end = Chars.endOfRun(text, body, shape.also());
        return text.charAt(end - 1) == '.' ? end - 1 : end;
      }
    }
    return start;
  }

  private static boolean hasBody(String text, int body, Shape shape) {
    String ahead = text.substring(body, Math.min(text.length(), body + 64));
    int length = Chars.endOfRun(ahead, 0, shape.also());
    return length >= shape.minBody()
        && (!shape.plain()
            || Chars.looksRandom(ahead, 0, length)
            || (shape.prefix().equals("sk-") && Chars.endOfRun(ahead, 0, "") >= shape.minBody()));
  }

  private static int endOfWebToken(String text, int start) {
    int header = Chars.endOfName(text, start);
    if (header - start < 10 || Chars.at(text, header) != '.') {
      return start;
    }
    int claims = Chars.endOfName(text, header + 1);
    return Chars.at(text, claims) == '.' ? Chars.endOfName(text, claims + 1) : start;
  }

  /** The bot's number in base64, a time of six characters, and the secret. */
  private static int endOfDiscordToken(String text, int start) {
    int id = "MNO".indexOf(text.charAt(start)) < 0 ? start : Chars.endOfName(text, start);
    if (id - start < 23
        || id - start > 28
        || Chars.at(text, id) != '.'
        || Chars.at(text, id + 7) != '.') {
      return start;
    }
    int end = Chars.endOfName(text, id + 8);
    return end - id >= 35 && Chars.looksRandom(text, id + 8, end) ? end : start;
  }

  private static int endOfAwsKeyId(String text, int start) {
    int end = start + 20;
    for (int i = start; i < end; i++) {
      if (!Chars.isUpper(Chars.at(text, i)) && !Chars.isDigit(Chars.at(text, i))) {
        return start;
      }
    }
    // In AWS's own download, the secret is the next column.
    int secret = Chars.at(text, end) == ',' ? Chars.endOfRun(text, end + 1, "/+") : end;
    if (secret == end + 41) {
      return secret;
    }
    return Chars.isAlphanumeric(Chars.at(text, end)) ? start : end;
  }

  /** Telegram's: the bot's number, a colon and the secret. */
  private static @Nullable Span botToken(String text, int colon) {
    if (!text.startsWith(":AA", colon) || !Chars.isDigit(text.charAt(colon - 1))) {
      return null;
    }
    int end = Chars.endOfName(text, colon + 1);
    return end - colon > 30 ? new Span(colon + 1, end) : null;
  }
}
