package dev.sidechat.source.file;

import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;

/** The heap that reading one transcript may take. */
public record ReadLimits(long transcriptBytes) {
  /** Stands in for the part of a text that is past the allowance. */
  public static final String LEFT_OUT = "[… too long; a part is left out …]";

  static final int LEAST_LINE = 1 << 20;
  private static final int MOST_LINE = 32 << 20;

  /** The longest record that is kept whole. Parsing one takes several times its size. */
  public int lineBytes() {
    return (int) Math.max(LEAST_LINE, Math.min(MOST_LINE, transcriptBytes / 16));
  }

  Failure exceeded() {
    return new Failure(
        Reason.LIMIT_EXCEEDED,
        "This session needs more than the "
            + transcriptBytes
            + " bytes of memory that one may take. Raise --cache-bytes, and Java's heap with it.");
  }
}
