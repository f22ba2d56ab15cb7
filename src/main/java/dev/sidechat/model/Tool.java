package dev.sidechat.model;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Future;
import java.util.List;

/** Something read-only that a model may call. */
public interface Tool {
  /** One argument: an integer or a string. */
  record Parameter(String name, String description, boolean integer, boolean required) {}

  String name();

  String description();

  List<Parameter> parameters();

  /** Bounded, redacted text for the model. Bad arguments get an explanation, not a failure. */
  Future<String> run(JsonNode arguments);
}
