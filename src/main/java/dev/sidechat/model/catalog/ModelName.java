package dev.sidechat.model.catalog;

import dev.sidechat.model.Naming;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Session;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A model as the settings name it: {@code VENDOR[:NAME]}.
 *
 * @param name null for the session's own model
 */
record ModelName(String vendor, @Nullable String name) {
  private static final Pattern WELL_FORMED =
      Pattern.compile("[^\\s\\p{Cntrl}-][^\\p{Cntrl}]{0,199}");
  private static final Pattern OPENAI = Pattern.compile("(ft:)?(gpt-|chatgpt-|codex-|o\\d).*");
  private static final Pattern ANTHROPIC = Pattern.compile("claude-.*");

  static ModelName parse(String text) {
    String[] parts = text.strip().split(":", 2);
    String name = parts.length == 2 ? parts[1].strip() : null;
    if (name != null && !WELL_FORMED.matcher(name).matches()) {
      throw Failure.invalid("A model reads VENDOR or VENDOR:NAME, such as openai:gpt-5.");
    }
    return new ModelName(parts[0].toLowerCase(Locale.ROOT), name);
  }

  /**
   * The given name, or else the session's model if it is this vendor's.
   *
   * @param anyModel whether the vendor's API is served by someone else, who may have any model
   */
  Naming naming(boolean anyModel) {
    return session -> name != null ? name : sessionsOwn(session, anyModel);
  }

  private @Nullable String sessionsOwn(Session session, boolean anyModel) {
    String model = session.info().model();
    if (model == null || !WELL_FORMED.matcher(model).matches()) {
      return null;
    }
    String maker =
        switch (vendor) {
          case "claude" -> "anthropic";
          case "codex" -> "openai";
          default -> vendor;
        };
    // OpenClaw, like many hosts, writes PROVIDER/NAME.
    if (model.startsWith(maker + "/") || model.startsWith(maker + ":")) {
      return model.substring(maker.length() + 1);
    }
    boolean own =
        switch (maker) {
          case "openai" -> OPENAI.matcher(model).matches();
          case "anthropic" -> ANTHROPIC.matcher(model).matches();
          default -> isOpenWeight(model);
        };
    return own || anyModel || session.key().source().equals(vendor) ? model : null;
  }

  private static boolean isOpenWeight(String model) {
    String bare = model.substring(model.lastIndexOf('/') + 1);
    return bare.startsWith("gpt-oss")
        || !(OPENAI.matcher(bare).matches() || ANTHROPIC.matcher(bare).matches());
  }
}
