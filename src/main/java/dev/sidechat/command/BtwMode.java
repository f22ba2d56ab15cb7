package dev.sidechat.command;

/** What {@code /btw} means. */
public enum BtwMode {
  ASK,
  NOTE
}
