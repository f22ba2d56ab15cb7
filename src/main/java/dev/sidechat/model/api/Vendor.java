package dev.sidechat.model.api;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A kind of model API. */
public enum Vendor {
  OPENAI("https://api.openai.com", "OPENAI_API_KEY"),
  ANTHROPIC("https://api.anthropic.com", "ANTHROPIC_API_KEY"),
  OLLAMA("http://127.0.0.1:11434", null);

  final String url;
  final @Nullable String keyVariable;

  Vendor(String url, @Nullable String keyVariable) {
    this.url = url;
    this.keyVariable = keyVariable;
  }

  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }
}
