package dev.sidechat.access;

import java.util.Locale;

/** A group of methods that a token can grant. */
public enum Scope {
  ASK,
  READ,
  NOTES,
  HOST;

  public String wireName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
