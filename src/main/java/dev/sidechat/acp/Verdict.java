package dev.sidechat.acp;

/** What became of a frame that the desk read. */
enum Verdict {
  UNTOUCHED,
  /** The parsed frame was changed in place, and goes on instead of the line. */
  AMENDED,
  WITHHELD
}
