package dev.sidechat.source.file;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Lists folders that an agent may not have made yet. */
public final class Folders {
  private Folders() {}

  /** What the folder holds, or nothing if there is no such folder. */
  public static List<Path> list(Path folder) throws IOException {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
      stream.forEach(entries::add);
    } catch (NoSuchFileException | NotDirectoryException absent) {
      return List.of();
    } catch (DirectoryIteratorException e) {
      throw new IOException(e);
    }
    return entries;
  }

  /** As {@link #list}, for one of many folders: if it cannot be read, it hides no other. */
  public static List<Path> listIfReadable(Path folder) {
    try {
      return list(folder);
    } catch (IOException unreadable) {
      return List.of();
    }
  }

  public static String name(Path path) {
    return String.valueOf(path.getFileName());
  }
}
