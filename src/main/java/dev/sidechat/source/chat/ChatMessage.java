package dev.sidechat.source.chat;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Message;
import dev.sidechat.session.MessageLog;
import dev.sidechat.session.Role;
import dev.sidechat.session.Transcript;
import dev.sidechat.text.Utf8;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One message from a host. The three shapes do not clash, so one record takes them all. */
public record ChatMessage(
    @Nullable Verbatim id,
    String role,
    @Nullable String text,
    @Nullable Content content,
    @Nullable String refusal,
    @JsonAlias("name") @Nullable String tool,
    @JsonAlias("tool_call_id") @Nullable String callId,
    @JsonProperty("tool_calls") @Nullable List<ToolCall> toolCalls,
    @JsonProperty("function_call") @Nullable Invocation functionCall,
    @JsonProperty("isError") @Nullable Boolean isError,
    @Nullable Double ts) {
  private static final int MAX_LABEL_BYTES = 500;

  record ToolCall(@Nullable String id, @JsonAlias("custom") Invocation function) {
    ToolCall {
      Failure.required(function, "A tool call's function");
    }
  }

  record Invocation(@Nullable String name, @JsonAlias("input") @Nullable Verbatim arguments) {}

  public ChatMessage {
    if (roleOf(Failure.required(role, "A message's role")) != null
        && text == null
        && content == null
        && refusal == null
        && toolCalls == null
        && functionCall == null) {
      throw Failure.invalid("A message needs text, content or tool_calls.");
    }
    if (toolCalls != null) {
      toolCalls.forEach(call -> Failure.required(call, "A tool call"));
    }
    if (id != null && !Utf8.fits(id.text(), MAX_LABEL_BYTES)) {
      throw Failure.invalid("A message's id has at most " + MAX_LABEL_BYTES + " bytes.");
    }
  }

  /**
   * The protocol's messages for those of a host. One that has no id gets its position as one, so a
   * whole history gives the same ids each time.
   *
   * @param earlier the session that they continue, for positions and the names of called tools
   */
  public static List<Message> convert(@Nullable List<ChatMessage> given, MessageLog earlier) {
    List<Message> messages = new ArrayList<>();
    Map<String, String> toolByCall = null;
    for (ChatMessage each : Failure.required(given, "messages")) {
      String id = Verbatim.textOf(Failure.required(each, "A message").id);
      int part = 0;
      for (Message message : each.parts()) {
        String partId =
            id == null || id.isEmpty()
                ? freeId(earlier, messages.size())
                : part == 0 ? id : id + "#" + part;
        part++;
        String tool = message.tool();
        if (message.callId() != null) {
          toolByCall = toolByCall == null ? recentCalls(earlier) : toolByCall;
          tool = tool == null ? toolByCall.get(message.callId()) : tool;
          toolByCall.put(message.callId(), tool);
        }
        messages.add(
            new Message(
                partId,
                message.role(),
                message.text(),
                tool,
                message.callId(),
                message.isError(),
                message.ts()));
      }
    }
    return messages;
  }

  private static String freeId(MessageLog earlier, int offset) {
    String id = "@" + (earlier.size() + offset + 1);
    while (earlier.find(id) != null) {
      id += "+";
    }
    return id;
  }

  private static Map<String, String> recentCalls(MessageLog earlier) {
    Map<String, String> tools = new HashMap<>();
    Transcript all = earlier.snapshot();
    for (Message message : all.subList(Math.max(0, all.size() - 200), all.size())) {
      tools.put(message.callId(), message.tool());
    }
    return tools;
  }

  /** Null for a system prompt, which is not part of the conversation. */
  private static @Nullable Role roleOf(String role) {
    return switch (role.toLowerCase(Locale.ROOT)) {
      case "user" -> Role.USER;
      case "assistant" -> Role.ASSISTANT;
      case "tool_call" -> Role.TOOL_CALL;
      case "tool_result", "tool", "function" -> Role.TOOL_RESULT;
      case "summary" -> Role.SUMMARY;
      case "system", "developer" -> null;
      default ->
          throw Failure.invalid(
              "A message's role is user, assistant, tool_call, tool_result, summary, tool or system.");
    };
  }

  private List<Message> parts() {
    Role speaker = roleOf(role);
    List<Message> parts = new ArrayList<>();
    if (speaker == null) {
      return parts;
    }
    if (text != null || refusal != null) {
      parts.add(said(speaker, text != null ? text : requireNonNull(refusal)));
    } else if (content != null) {
      addBlocks(speaker, content, parts);
    }
    for (ToolCall call : requireNonNullElse(toolCalls, List.<ToolCall>of())) {
      parts.add(called(call.id(), call.function().name(), call.function().arguments()));
    }
    if (functionCall != null) {
      parts.add(called(null, functionCall.name(), functionCall.arguments()));
    }
    return parts;
  }

  private void addBlocks(Role speaker, Content all, List<Message> parts) {
    List<Content.Block> prose = new ArrayList<>();
    for (Content.Block block : all.blocks()) {
      if (block.type().endsWith("tool_use")) {
        addProse(speaker, prose, parts);
        parts.add(called(block.id(), block.name(), block.input()));
      } else if (block.type().endsWith("tool_result")) {
        addProse(speaker, prose, parts);
        String output = block.content() == null ? "" : block.content().text();
        parts.add(part(Role.TOOL_RESULT, output, null, block.toolUseId(), block.isError()));
      } else {
        prose.add(block);
      }
    }
    addProse(speaker, prose, parts);
  }

  /** A tool's empty output still shows that its call has ended. */
  private void addProse(Role speaker, List<Content.Block> prose, List<Message> parts) {
    String words = new Content(prose).text();
    if (!words.isEmpty() || (speaker == Role.TOOL_RESULT && parts.isEmpty())) {
      parts.add(said(speaker, words));
    }
    prose.clear();
  }

  private Message said(Role speaker, String words) {
    boolean ofTool = speaker == Role.TOOL_CALL || speaker == Role.TOOL_RESULT;
    return part(speaker, words, ofTool ? tool : null, ofTool ? callId : null, isError);
  }

  private Message called(@Nullable String call, @Nullable String name, @Nullable Verbatim input) {
    return part(Role.TOOL_CALL, input == null ? "{}" : input.text(), name, call, false);
  }

  private Message part(
      Role as,
      String words,
      @Nullable String name,
      @Nullable String call,
      @Nullable Boolean failed) {
    return new Message(
        "",
        as,
        words,
        label(name),
        label(call),
        Boolean.TRUE.equals(failed),
        ts == null ? null : ts.longValue());
  }

  /** Names are cut rather than refused: they only label things. */
  private static @Nullable String label(@Nullable String text) {
    return text == null ? null : Utf8.head(text, MAX_LABEL_BYTES);
  }
}
