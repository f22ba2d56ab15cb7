package dev.sidechat.hook;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sidechat.machine.PrivateFiles;
import dev.sidechat.text.ExactJson;
import dev.sidechat.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Someone else's JSON file, edited so that its values, order, layout, mode and links survive. */
final class SettingsFile {
  private static final Pattern INDENT = Pattern.compile("\\n([ \\t]+)\"");
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final Path path;
  private final String original;
  private final ObjectNode asRead;
  private final ObjectNode root;
  private final Spellings spellings;

  /** A missing or blank file is an empty object. */
  SettingsFile(Path path) throws IOException {
    boolean exists = Files.exists(path);
    if (!exists && Files.isSymbolicLink(path)) {
      throw new IOException("it is a link to a file that does not exist");
    }
    this.path = exists ? path.toRealPath() : path;
    this.original = exists ? Files.readString(path) : "";
    this.asRead = parse(original.substring(mark().length()));
    this.root = asRead.deepCopy();
    this.spellings = new Spellings(original.substring(mark().length()), root);
  }

  /** The settings alone, for a reader who changes nothing. */
  static JsonNode read(Path path) throws IOException {
    return parse(Files.readString(path).replaceFirst("^" + BYTE_ORDER_MARK, ""));
  }

  ObjectNode root() {
    return root;
  }

  /** Writes the file if {@link #root} was changed, and says whether it was. */
  boolean save() throws IOException {
    if (root.equals(asRead)) {
      return false;
    }
    Set<PosixFilePermission> mode = Files.exists(path) ? Files.getPosixFilePermissions(path) : null;
    PrivateFiles.write(path, format());
    if (mode != null) {
      Files.setPosixFilePermissions(path, mode);
    }
    return true;
  }

  private static ObjectNode parse(String text) throws IOException {
    if (text.isBlank()) {
      return Json.MAPPER.createObjectNode();
    }
    try {
      JsonNode tree =
          ExactJson.READER.with(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY).readTree(text);
      if (tree instanceof ObjectNode object) {
        return object;
      }
    } catch (JsonProcessingException e) {
      // The parser's own message could quote a key that is kept in the settings.
      throw new IOException("it is not plain JSON, or repeats a name" + Json.where(e));
    }
    throw new IOException("it does not hold a JSON object");
  }

  private String mark() {
    return original.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  }

  private String format() throws IOException {
    String newline = original.contains("\r\n") ? "\r\n" : "\n";
    Matcher indent = INDENT.matcher(original);
    var indenter = new DefaultIndenter(indent.find() ? indent.group(1) : "  ", newline);
    var separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withObjectEmptySeparator("")
            .withArrayEmptySeparator("");
    var layout =
        new DefaultPrettyPrinter(separators)
            .withObjectIndenter(indenter)
            .withArrayIndenter(indenter);
    String end = original.endsWith("}") ? "" : newline;
    return mark() + Json.MAPPER.writer(layout).writeValueAsString(spellings.applyTo(root)) + end;
  }
}
