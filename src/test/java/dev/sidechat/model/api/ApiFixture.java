package dev.sidechat.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.model.Asking;
import dev.sidechat.model.Model;
import dev.sidechat.testing.Loop;
import dev.sidechat.testing.ScriptedProvider;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** An API model in front of a scripted provider. */
final class ApiFixture implements AfterEachCallback {
  static final String KEY = "sk-made-up-0123456789abcdef";

  final Loop loop = new Loop();
  final ScriptedProvider provider = new ScriptedProvider();

  /** An event from lines that have single quotes for double ones. */
  static String event(String lines) {
    return lines.replace('\'', '"') + "\n\n";
  }

  Model model(Vendor vendor) {
    return model(vendor, provider.url());
  }

  Model model(Vendor vendor, String url) {
    Map<String, String> env = Map.of("OPENAI_API_KEY", KEY, "ANTHROPIC_API_KEY", KEY);
    return new ApiModel(loop.vertx, vendor.id(), Endpoint.of(vendor, url, env), session -> "small");
  }

  Asking asking() {
    return new Asking(loop);
  }

  Asking ask(Vendor vendor, ScriptedProvider.Script... replies) {
    provider.reply(replies);
    return asking().ask(model(vendor));
  }

  JsonNode body(int request) {
    return provider.requests().get(request).body;
  }

  @Override
  public void afterEach(ExtensionContext context) {
    loop.close();
    provider.close();
  }
}
