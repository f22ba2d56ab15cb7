package dev.sidechat.source.claude;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidechat.source.file.ReadLimits;
import dev.sidechat.source.file.Stamp;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the tool outputs that were too long for a transcript and were saved beside it. */
final class SavedOutputs {
  private static final String PREVIEW = "<persisted-output>";
  private static final Pattern FILE_NAME =
      Pattern.compile("saved to: [^\\n]{0,4096}[/\\\\]tool-results[/\\\\]([\\w.-]+)");
  private static final int HEADER_CHARACTERS = 4096;

  private final Path sessionFolder;
  private final int maxBytes;

  SavedOutputs(Path sessionFolder, int maxBytes) {
    this.sessionFolder = sessionFolder;
    this.maxBytes = maxBytes;
  }

  /**
   * The whole output, if {@code output} is the preview of one. Any tool can print such a preview,
   * so only the file's name is taken from it, and no link is followed out of the session's folder.
   */
  String whole(String output) {
    if (!output.startsWith(PREVIEW)) {
      return output;
    }
    Matcher name =
        FILE_NAME.matcher(output).region(0, Math.min(output.length(), HEADER_CHARACTERS));
    try {
      if (name.find()) {
        Path file = sessionFolder.toRealPath().resolve("tool-results").resolve(name.group(1));
        return file.toRealPath().equals(file) ? read(Stamp.of(file)) : output;
      }
      return output;
    } catch (IOException gone) {
      return output;
    }
  }

  private String read(Stamp file) throws IOException {
    if (file.size() <= maxBytes) {
      return read(file, 0, maxBytes);
    }
    int half = maxBytes / 2;
    return String.join(
        "\n", read(file, 0, half), ReadLimits.LEFT_OUT, read(file, file.size() - half, half));
  }

  private static String read(Stamp file, long offset, int length) throws IOException {
    try (InputStream in = file.open(offset)) {
      return new String(in.readNBytes(length), UTF_8);
    }
  }
}
