package dev.sidechat.machine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** Writes files that only their owner can read and that no reader ever sees half written. */
public final class PrivateFiles {
  private PrivateFiles() {}

  public static void createFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
  }

  /** Replaces the file, and returns once the text is on disk. */
  public static void write(Path file, String text) throws IOException {
    Path draft = draft(file, text);
    try {
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
    try (FileChannel folder = FileChannel.open(folderOf(file))) {
      folder.force(true);
    }
  }

  /** The file's text, made if it is missing. Of processes that race, all get the winner's. */
  public static String createOnce(Path file, Supplier<String> text) throws IOException {
    if (!Files.exists(file)) {
      Path draft = draft(file, text.get());
      try {
        Files.createLink(file, draft);
      } catch (FileAlreadyExistsException lostTheRace) {
        // The winner's file is read below.
      } finally {
        Files.delete(draft);
      }
    }
    return Files.readString(file);
  }

  private static Path draft(Path file, String text) throws IOException {
    createFolder(folderOf(file));
    Path draft =
        file.resolveSibling(
            "." + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
    try (FileChannel channel =
        FileChannel.open(
            draft,
            Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
      for (ByteBuffer bytes = UTF_8.encode(text); bytes.hasRemaining(); ) {
        channel.write(bytes);
      }
      channel.force(true);
    }
    return draft;
  }

  private static Path folderOf(Path file) {
    return requireNonNull(file.toAbsolutePath().getParent());
  }
}
