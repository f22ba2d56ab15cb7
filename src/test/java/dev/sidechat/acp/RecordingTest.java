package dev.sidechat.acp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sidechat.session.Message;
import dev.sidechat.testing.ManualClock;
import dev.sidechat.text.Json;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecordingTest {
  private final Recording recording = new Recording(new ManualClock());

  @Test
  void givesOnlyWhatChangedAndSplitsMessagesByTheirIds() {
    chunk("a", "one");
    recording.take(false);
    chunk("a", " more");
    chunk("b", "two");
    assertThat(recording.take(false)).extracting(Message::text).containsExactly("one more", "two");
    assertThat(recording.take(false)).isEmpty();
  }

  @Test
  void staysBoundedAndKeepsTheTaskAndTheNewest() {
    recording.prompt("the task");
    String big = "x" + "😀".repeat(Recording.MAX_MESSAGE_CHARS);
    for (int i = 0; i < 50; i++) {
      chunk("m" + i, big);
    }
    chunk("last", "the end");

    List<Message> kept = recording.take(true);
    assertThat(kept).hasSizeLessThan(40);
    assertThat(kept.get(0).text()).isEqualTo("the task");
    assertThat(kept.get(1).text().endsWith("😀")).isTrue();
    assertThat(kept.get(kept.size() - 1).text()).isEqualTo("the end");
  }

  private void chunk(String messageId, String text) {
    ObjectNode update = Json.MAPPER.createObjectNode().put("sessionUpdate", "agent_message_chunk");
    recording.update(update.put("messageId", messageId).set("content", Frames.textBlock(text)));
  }
}
