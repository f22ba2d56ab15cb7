package dev.sidechat.source.chat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.session.Message;
import dev.sidechat.session.MessageLog;
import dev.sidechat.text.Json;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChatMessageTest {
  private static List<Message> convert(String json, MessageLog earlier) {
    return ChatMessage.convert(Arrays.asList(Json.read(json, ChatMessage[].class)), earlier);
  }

  private static List<String> lines(String json) {
    return convert(json, new MessageLog()).stream()
        .map(
            m ->
                m.role().wireName()
                    + (m.tool() == null ? "" : " " + m.tool())
                    + (m.isError() ? " failed" : "")
                    + ": "
                    + m.text())
        .toList();
  }

  @Test
  void readsOpenAisShape() {
    assertThat(
            lines(
                """
        [{"role":"system","content":"You are an agent."},
         {"role":"user","name":"someone","content":[{"type":"text","text":"Look."},{"type":"image_url","image_url":{"url":"data:x"}}]},
         {"role":"assistant","content":null,"tool_calls":[{"id":"c1","type":"function","function":{"name":"ls","arguments":"{\\"all\\":true}"}}]},
         {"role":"tool","tool_call_id":"c1","content":""},
         {"role":"assistant","content":"Empty."}]"""))
        .containsExactly(
            "user: Look.\n[image]",
            "tool_call ls: {\"all\":true}",
            "tool_result ls: ",
            "assistant: Empty.");
  }

  @Test
  void readsAnthropicsShape() {
    assertThat(
            lines(
                """
        [{"role":"assistant","content":[{"type":"thinking","thinking":"Hm."},{"type":"text","text":"Running."},
            {"type":"tool_use","id":"t1","name":"Bash","input":{"command":"make"}}]},
         {"role":"user","content":[{"type":"tool_result","tool_use_id":"t1","is_error":true,"content":[{"type":"text","text":"No rule."}]},
            {"type":"text","text":"Try again."}]}]"""))
        .containsExactly(
            "assistant: Running.",
            "tool_call Bash: {\"command\":\"make\"}",
            "tool_result Bash failed: No rule.",
            "user: Try again.");
  }

  @Test
  void madeUpIdsAreStableAndNeverReplaceAMessage() {
    MessageLog log = new MessageLog();
    convert("[{\"id\":\"@2\",\"role\":\"user\",\"text\":\"a\"}]", log).forEach(log::put);
    String more =
        "[{\"role\":\"user\",\"content\":\"yes\"},{\"role\":\"user\",\"content\":\"yes\"},{\"id\":7,\"role\":\"User\",\"text\":\"b\"}]";
    assertThat(convert(more, log)).isEqualTo(convert(more, log));
    convert(more, log).forEach(log::put);
    assertThat(log.snapshot()).extracting(Message::text).containsExactly("a", "yes", "yes", "b");
  }
}
