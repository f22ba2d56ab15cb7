package dev.sidechat.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.sidechat.text.Json;
import dev.sidechat.text.Utf8;
import io.vertx.core.json.JsonObject;
import io.vertx.json.schema.Draft;
import io.vertx.json.schema.JsonSchema;
import io.vertx.json.schema.JsonSchemaOptions;
import io.vertx.json.schema.OutputFormat;
import io.vertx.json.schema.OutputUnit;
import io.vertx.json.schema.Validator;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Checks real traffic against {@code openapi/}. A field that is not described there is an error.
 */
public final class Contract {
  public static final JsonNode RPC = load("openrpc.json");
  public static final JsonNode HTTP = load("openapi.yaml");
  private static final Map<JsonNode, Validator> VALIDATORS = new ConcurrentHashMap<>();

  private Contract() {}

  public static JsonNode checkCall(JsonNode request, JsonNode reply) {
    check(HTTP.at("/components/schemas/Request"), request);
    check(HTTP.at("/components/schemas/Reply"), reply);
    String name = request.path("method").asText();
    if (reply.has("result")) {
      JsonNode method = named(RPC.path("methods"), name);
      check(paramsSchema(method), request.path("params"));
      check(method.at("/result/schema"), reply.get("result"));
    } else if (reply.at("/error/code").asInt() > 0) {
      String reason = reply.at("/error/data/reason").asText();
      assertThat(RPC.at("/components/errors/" + reason + "/code"))
          .isEqualTo(reply.at("/error/code"));
      if (!Set.of("forbidden", "rate_limited", "store_unavailable").contains(reason)) {
        assertThat(named(RPC.path("methods"), name).path("errors").findValuesAsText("$ref"))
            .contains("#/components/errors/" + reason);
      }
    }
    return reply;
  }

  /** Returns its params. */
  public static JsonNode checkEvent(JsonNode event) {
    check(
        named(RPC.path("x-events"), event.path("method").asText()).path("params"),
        event.path("params"));
    return event.path("params");
  }

  public static HttpResponse<String> checkResponse(String path, HttpResponse<String> response) {
    JsonNode operation =
        HTTP.path("paths").path(path).path(response.request().method().toLowerCase(Locale.ROOT));
    JsonNode described =
        resolve(operation.path("responses").path(Integer.toString(response.statusCode())));
    assertThat(described.isObject()).as("%s %s is described", path, response.statusCode()).isTrue();
    if (described.has("content")) {
      String type = response.headers().firstValue("Content-Type").orElse("").split(";")[0];
      assertThat(described.path("content").has(type)).as(type).isTrue();
      if (described.path("content").path(type).has("schema")) {
        check(
            described.path("content").path(type).path("schema"),
            Json.read(response.body(), JsonNode.class));
      }
    }
    return response;
  }

  public static void check(JsonNode schema, JsonNode value) {
    Validator validator =
        VALIDATORS.computeIfAbsent(
            schema,
            unused ->
                Validator.create(
                    JsonSchema.of(new JsonObject(strict(schema).toString())),
                    new JsonSchemaOptions()
                        .setDraft(Draft.DRAFT7)
                        .setBaseUri("app://sidechat")
                        .setOutputFormat(OutputFormat.Basic)));
    OutputUnit outcome = validator.validate(io.vertx.core.json.Json.decodeValue(value.toString()));
    assertThat(outcome.getValid())
        .as(() -> outcome.toJson() + " in " + Utf8.head(value.toString(), 2000))
        .isTrue();
  }

  private static JsonNode paramsSchema(JsonNode method) {
    ObjectNode schema = Json.MAPPER.createObjectNode().put("type", "object");
    ObjectNode properties = schema.putObject("properties");
    for (JsonNode param : method.path("params")) {
      properties.set(param.path("name").asText(), param.path("schema"));
      if (param.path("required").asBoolean()) {
        schema.withArray("required").add(param.path("name"));
      }
    }
    return schema;
  }

  /** With references inlined, and objects closed to further fields. */
  private static JsonNode strict(JsonNode given) {
    JsonNode node = resolve(given);
    if (node.isArray()) {
      return Json.MAPPER
          .createArrayNode()
          .addAll(node.valueStream().map(Contract::strict).toList());
    }
    if (!node.isObject()) {
      return node;
    }
    ObjectNode copy = Json.MAPPER.createObjectNode();
    node.properties().forEach(field -> copy.set(field.getKey(), strict(field.getValue())));
    if (node.has("properties") && !node.has("additionalProperties")) {
      copy.put("additionalProperties", false);
    }
    return copy;
  }

  private static JsonNode resolve(JsonNode node) {
    if (!node.has("$ref")) {
      return node;
    }
    String pointer = node.get("$ref").asText().split("#")[1];
    return RPC.at(pointer).isMissingNode() ? HTTP.requiredAt(pointer) : RPC.at(pointer);
  }

  private static JsonNode named(JsonNode list, String name) {
    return list.valueStream()
        .filter(each -> each.path("name").asText().equals(name))
        .findFirst()
        .orElseThrow(() -> new AssertionError(name + " is not in openrpc.json"));
  }

  private static JsonNode load(String name) {
    try {
      return (name.endsWith(".json") ? Json.MAPPER : new YAMLMapper())
          .readTree(new File("openapi", name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
