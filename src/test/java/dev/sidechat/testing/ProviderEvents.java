package dev.sidechat.testing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.text.Json;
import java.util.Arrays;
import java.util.Map;

/** The wire format of one streamed reply of {@link ScriptedProvider}. */
interface ProviderEvents {
  int INPUT_TOKENS = 100;

  static ProviderEvents of(String path, JsonNode request) {
    if (path.endsWith("/messages")) {
      return new Anthropic();
    }
    return path.endsWith("/api/chat") ? new Ollama() : new OpenAi(request.has("stream_options"));
  }

  String begin();

  String text(String delta);

  String reasoning(String delta);

  String tool(String name, String arguments);

  String error(String message);

  /** {@code stop} is a finish reason in OpenAI's words. */
  String finish(String stop, int outputTokens);

  /** JSON from a template that has single quotes for double ones, with each value as JSON. */
  private static String json(String template, Object... values) {
    return template.replace('\'', '"').formatted(Arrays.stream(values).map(Json::write).toArray());
  }

  final class OpenAi implements ProviderEvents {
    private final boolean withUsage;
    private int calls;

    OpenAi(boolean withUsage) {
      this.withUsage = withUsage;
    }

    @Override
    public String begin() {
      return delta(json("{'role':'assistant'}"));
    }

    @Override
    public String text(String delta) {
      return delta(json("{'content':%s}", delta));
    }

    @Override
    public String reasoning(String delta) {
      return delta(json("{'reasoning_content':%s}", delta));
    }

    @Override
    public String tool(String name, String arguments) {
      int index = calls++;
      return delta(
          json(
              "{'tool_calls':[{'index':%s,'id':%s,'type':'function','function':{'name':%s,'arguments':%s}}]}",
              index, "call" + index, name, arguments));
    }

    @Override
    public String error(String message) {
      return json("data: {'choices':[],'error':{'message':%s}}\n\n", message);
    }

    @Override
    public String finish(String stop, int outputTokens) {
      String usage = "data: {'choices':[],'usage':{'prompt_tokens':%s,'completion_tokens':%s}}\n\n";
      return json("data: {'choices':[{'index':0,'delta':{},'finish_reason':%s}]}\n\n", stop)
          + (withUsage ? json(usage, INPUT_TOKENS, outputTokens) : "")
          + "data: [DONE]\n\n";
    }

    private static String delta(String delta) {
      return "data: {\"choices\":[{\"index\":0,\"delta\":" + delta + "}]}\n\n";
    }
  }

  final class Anthropic implements ProviderEvents {
    private int index = -1;
    private String openType = "";

    @Override
    public String begin() {
      return event("message_start", "'message':{'usage':{'input_tokens':%s}}", INPUT_TOKENS);
    }

    @Override
    public String text(String delta) {
      return open("text", "'text':''") + delta("{'type':'text_delta','text':%s}", delta);
    }

    @Override
    public String reasoning(String delta) {
      return open("thinking", "'thinking':''")
          + delta("{'type':'thinking_delta','thinking':%s}", delta)
          + delta("{'type':'signature_delta','signature':%s}", "signed");
    }

    @Override
    public String tool(String name, String arguments) {
      return close()
          + open("tool_use", "'id':'call" + (index + 1) + "','name':'" + name + "','input':{}")
          + delta("{'type':'input_json_delta','partial_json':%s}", arguments);
    }

    @Override
    public String error(String message) {
      return event("error", "'error':{'type':'overloaded_error','message':%s}", message);
    }

    @Override
    public String finish(String stop, int outputTokens) {
      String reason =
          Map.of("stop", "end_turn", "length", "max_tokens", "tool_calls", "tool_use").get(stop);
      return close()
          + event(
              "message_delta",
              "'delta':{'stop_reason':%s},'usage':{'output_tokens':%s}",
              reason,
              outputTokens)
          + json("event: message_stop\ndata: {'type':'message_stop'}\n\n");
    }

    private String open(String type, String fields) {
      if (type.equals(openType)) {
        return "";
      }
      String closed = close();
      openType = type;
      String block = "'index':%s,'content_block':{'type':%s," + fields + "}";
      return closed + event("content_block_start", block, ++index, type);
    }

    private String close() {
      String closed = openType.isEmpty() ? "" : event("content_block_stop", "'index':%s", index);
      openType = "";
      return closed;
    }

    private String delta(String template, String value) {
      return event("content_block_delta", "'index':%s,'delta':" + template, index, value);
    }

    private static String event(String type, String fields, Object... values) {
      return json("event: " + type + "\ndata: {'type':'" + type + "'," + fields + "}\n\n", values);
    }
  }

  final class Ollama implements ProviderEvents {
    @Override
    public String begin() {
      return text("");
    }

    @Override
    public String text(String delta) {
      return json("{'message':{'role':'assistant','content':%s},'done':false}\n", delta);
    }

    @Override
    public String reasoning(String delta) {
      return json(
          "{'message':{'role':'assistant','content':'','thinking':%s},'done':false}\n", delta);
    }

    @Override
    public String tool(String name, String arguments) {
      return json(
          "{'message':{'role':'assistant','tool_calls':[{'function':{'name':%s,'arguments':%s}}]},'done':false}\n",
          name, Json.read(arguments, JsonNode.class));
    }

    @Override
    public String error(String message) {
      return json("{'error':%s}\n", message);
    }

    @Override
    public String finish(String stop, int outputTokens) {
      return json(
          "{'message':{'role':'assistant','content':''},'done':true,'done_reason':%s,'prompt_eval_count':%s,'eval_count':%s}\n",
          stop.equals("length") ? stop : "stop", INPUT_TOKENS, outputTokens);
    }
  }
}
