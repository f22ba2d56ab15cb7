package dev.sidechat.source.file;

import static dev.sidechat.source.file.SourceFixture.AMPLE;
import static dev.sidechat.source.file.SourceFixture.append;
import static dev.sidechat.source.file.SourceFixture.lines;
import static dev.sidechat.source.file.SourceFixture.object;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.session.Failure;
import dev.sidechat.session.Message;
import dev.sidechat.session.Reason;
import dev.sidechat.session.SessionChange;
import dev.sidechat.session.SessionSource;
import dev.sidechat.session.Transcript;
import dev.sidechat.source.claude.ClaudeFile;
import dev.sidechat.source.claude.ClaudeSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What both agents' sources share, seen through Claude Code's. */
class FollowingTest {
  @RegisterExtension static final SourceFixture FIXTURE = new SourceFixture();

  private final Path config;
  private final ClaudeFile file;
  private final SessionSource.Reader reader;

  FollowingTest(@TempDir Path config) {
    this.config = config;
    file = ClaudeFile.session(config, "s");
    reader = source(AMPLE).reader("s");
  }

  @Test
  void appendingIsHeardAsNewMessagesAndAnIdlePollStaysOnTheLoop() {
    file.user("One.");
    Transcript before = FIXTURE.read(reader).transcript();
    assertThat(FIXTURE.readsAtOnce(reader)).isTrue();

    file.answer("First.");

    Transcript after = FIXTURE.read(reader).transcript();
    assertThat(SessionChange.between(before, after))
        .isEqualTo(new SessionChange.Messages(after.subList(1, 2)));
  }

  @Test
  void aLineCutInsideACharacterIsReadOnceWhenItIsWhole() {
    byte[] line = "{\"type\":\"user\",\"message\":{\"content\":\"🧮\"}}".getBytes(UTF_8);
    int cut = line.length - 5;
    append(file.path, Arrays.copyOf(line, cut));
    assertThat(shown()).isEmpty();

    append(file.path, Arrays.copyOfRange(line, cut, line.length));
    assertThat(shown()).containsExactly("user: 🧮");
    file.raw("\n");
    assertThat(shown()).containsExactly("user: 🧮");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"a\":[", "{\"a\":", "{\"a\":\"b", "\0\0\0\0", "[1]", "{} x", "null"})
  void aDamagedLineCostsOnlyItself(String damaged) {
    file.user("One.").raw(damaged + "\n").from("on the damaged line").answer("First.").user("Two.");

    assertThat(shown()).containsExactly("user: One.", "assistant: First.", "user: Two.");
  }

  @Test
  void aByteOrderMarkCrlfAndBlankLinesChangeNothing() throws IOException {
    file.user("One.")
        .answer("First.")
        .aside("type", "user", "message", object("content", "No uuid."));
    Transcript clean = FIXTURE.read(reader).transcript();

    Files.writeString(file.path, "\uFEFF" + Files.readString(file.path).replace("\n", "\r\n \r\n"));

    assertThat(FIXTURE.read(reader).transcript()).isEqualTo(clean).hasSize(3);
  }

  @Test
  void aFileThatWasRewrittenOrCutIsReadAgain() throws IOException {
    file.user("One.").answer("First.");
    assertThat(shown()).hasSize(2);

    Files.writeString(file.path, Files.readString(file.path).replace("One.", "Another one."));
    assertThat(shown()).containsExactly("user: Another one.", "assistant: First.");
    Files.writeString(file.path, "");
    assertThat(shown()).isEmpty();
    Files.delete(file.path);
    assertThat(FIXTURE.failure(reader).reason()).isEqualTo(Reason.SESSION_NOT_FOUND);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "plain text",
        "plain text\n",
        "{\"type\":\"invented\"}\n",
        "{not json",
        "{\"a\":1}{\"a\":2}",
        "[1,"
      })
  void contentOfWhichNothingIsUnderstoodIsUnavailable(String content) {
    file.raw(content);
    assertThat(FIXTURE.failure(reader).reason()).isEqualTo(Reason.HISTORY_UNAVAILABLE);

    file.raw("\n").user("One.");
    assertThat(shown()).containsExactly("user: One.");
  }

  @Test
  void aLongFirstLineIsUnavailableUnlessItIsHalfWritten() throws IOException {
    file.raw("x".repeat(3_000_000));
    assertThat(FIXTURE.failure(reader).reason()).isEqualTo(Reason.HISTORY_UNAVAILABLE);
    Files.writeString(file.path, "\uFEFF{\"type\":\"" + "x".repeat(3_000_000));
    assertThat(shown()).isEmpty();
  }

  @Test
  void linesMayEndInACarriageReturnAlone() throws IOException {
    file.user("One.").answer("First.").user("Two.");
    Files.writeString(file.path, Files.readString(file.path).replace('\n', '\r'));
    assertThat(shown()).containsExactly("user: One.", "assistant: First.", "user: Two.");
  }

  @Test
  void anUnreadableFileIsUnavailable() throws IOException {
    Files.createDirectories(file.path);

    assertThat(FIXTURE.failure(reader).reason()).isEqualTo(Reason.HISTORY_UNAVAILABLE);
  }

  @Test
  void aLongTextIsKeptWholeWithinTheAllowanceAndKeepsItsEndsBeyondIt() {
    String output = "start " + "é\"\\\n\u0001🧮 ".repeat(200_000) + " end";
    file.user(List.of(object("type", "image", "source", object("data", "A".repeat(3_000_000)))))
        .call("c", "Bash")
        .result("c", output)
        .answer("Done.");
    assertThat(FIXTURE.read(reader).transcript().get(2).text()).isEqualTo(output);

    List<String> cut = lines(FIXTURE.read(source(1 << 20).reader("s")).transcript());

    assertThat(cut).hasSize(4).startsWith("user: [image]").endsWith("assistant: Done.");
    assertThat(cut.get(2))
        .startsWith("tool_result Bash: start é")
        .contains(ReadLimits.LEFT_OUT)
        .endsWith("🧮  end")
        .hasSizeLessThan(100_000);
  }

  @Test
  void aLineOfCountlessValuesIsNotBuilt() {
    file.user("One.")
        .raw(
            "{\"type\":\"assistant\",\"message\":{\"content\":["
                + "{},".repeat(600_000)
                + "\"x\"]}}\n")
        .user("Two.");

    assertThat(shown()).containsExactly("user: One.", "user: Two.");
  }

  @Test
  void utf16IsRefusedRatherThanMisread() throws IOException {
    file.user("One.").user("二");
    Files.writeString(file.path, Files.readString(file.path), UTF_16LE);

    assertThat(FIXTURE.failure(reader)).hasMessageContaining("UTF-8");
  }

  @Test
  void aFileOfManyBlocksKeepsItsOrder() {
    List<String> prompts = IntStream.range(0, 600).mapToObj(i -> i + "x".repeat(i * 17)).toList();
    prompts.forEach(file::user);

    assertThat(FIXTURE.read(reader).transcript()).extracting(Message::text).isEqualTo(prompts);
  }

  @Test
  void aTranscriptPastTheAllowanceIsRefusedWithoutBeingReadTwice() throws IOException {
    SessionSource small = source(100_000);
    file.user("x".repeat(60_000)).answer("x".repeat(60_000));
    Failure refusal = FIXTURE.failure(small.reader("s"));
    assertThat(refusal.reason()).isEqualTo(Reason.LIMIT_EXCEEDED);
    assertThat(refusal).hasMessageContaining("--cache-bytes");

    file.user("More.");
    SessionSource.Reader again = small.reader("s");
    assertThat(FIXTURE.failure(again).reason()).isEqualTo(Reason.LIMIT_EXCEEDED);
    assertThat(again.progress()).isZero();

    Files.writeString(file.path, "");
    assertThat(FIXTURE.read(again).transcript()).isEmpty();
  }

  private SessionSource source(long maxBytes) {
    return new ClaudeSource(FIXTURE.vertx(), config, maxBytes);
  }

  private List<String> shown() {
    return lines(FIXTURE.read(reader).transcript());
  }
}
