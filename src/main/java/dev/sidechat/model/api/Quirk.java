package dev.sidechat.model.api;

/** Something that a server or a model has refused, and that later requests do without. */
enum Quirk {
  NO_TOOLS,
  NO_STREAM_OPTIONS,
  /** It takes no thinking level. */
  NO_THINKING,
  /** It cannot be told not to think. */
  NO_THINKING_OFF,
  /** An older Anthropic model, which takes a budget of tokens instead of an effort. */
  NO_ADAPTIVE_THINKING,
  NO_LONG_OUTPUT,
  /** Only Ollama's OpenAI-compatible paths are served, as behind some proxies. */
  NO_OLLAMA_API
}
