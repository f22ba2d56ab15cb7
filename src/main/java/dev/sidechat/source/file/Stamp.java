package dev.sidechat.source.file;

import io.airlift.compress.zstd.ZstdInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A file or folder as one {@code stat} found it. Equal stamps mean that it has not changed.
 *
 * @param identity differs when another file has taken the name
 */
public record Stamp(Path path, Kind kind, long size, FileTime modified, @Nullable Object identity) {
  /** What has the name. */
  public enum Kind {
    FILE,
    FOLDER,
    /** A device or a pipe, or something that may not be looked at. */
    OTHER,
    MISSING
  }

  public static Stamp of(Path path) {
    try {
      BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class);
      Kind kind =
          found.isRegularFile() ? Kind.FILE : found.isDirectory() ? Kind.FOLDER : Kind.OTHER;
      return new Stamp(path, kind, found.size(), found.lastModifiedTime(), found.fileKey());
    } catch (IOException e) {
      Kind kind = e instanceof AccessDeniedException ? Kind.OTHER : Kind.MISSING;
      return new Stamp(path, kind, 0, FileTime.fromMillis(0), null);
    }
  }

  public boolean exists() {
    return kind != Kind.MISSING;
  }

  public boolean isFile() {
    return kind == Kind.FILE;
  }

  public long modifiedAt() {
    return modified.toMillis();
  }

  boolean isCompressed() {
    return path.toString().endsWith(".zst");
  }

  /** Whether this is the file of {@code before}, with at most something appended. */
  boolean continues(Stamp before) {
    return equals(before)
        || (path.equals(before.path)
            && Objects.equals(identity, before.identity)
            && size > before.size
            && !isCompressed());
  }

  /** The content from {@code offset} on, decompressed. */
  public InputStream open(long offset) throws IOException {
    if (!isFile()) {
      throw new IOException(path + " is not a readable file");
    }
    InputStream in = new FileInputStream(path.toFile());
    try {
      InputStream content = isCompressed() ? new Decompressed(in) : in;
      content.skipNBytes(offset);
      return content;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** Reading the same file again would fail in the same way. */
  static final class DamagedException extends IOException {
    DamagedException(Throwable cause) {
      super("its zstd compression is damaged", cause);
    }
  }

  /** The library reports damage with several exceptions, most of them unchecked. */
  private static final class Decompressed extends ZstdInputStream {
    Decompressed(InputStream compressed) {
      super(compressed);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      try {
        return super.read(bytes, offset, length);
      } catch (IOException | RuntimeException e) {
        throw new DamagedException(e);
      }
    }
  }
}
