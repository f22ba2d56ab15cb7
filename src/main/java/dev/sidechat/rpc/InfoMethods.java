package dev.sidechat.rpc;

import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.access.Scope;
import dev.sidechat.access.User;
import dev.sidechat.answer.Question;
import dev.sidechat.command.BtwMode;
import dev.sidechat.jsonrpc.Peer;
import dev.sidechat.machine.Build;
import dev.sidechat.notes.Notes;
import dev.sidechat.rpc.MethodTable.NoParams;
import dev.sidechat.text.Json;
import dev.sidechat.thread.SideThread;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** {@code server.info} and {@code rpc.discover}. */
public final class InfoMethods {
  private record Info(
      String version,
      String user,
      List<String> scopes,
      long startedAt,
      String btw,
      List<String> models,
      Map<String, Number> limits) {}

  private final long startedAt;
  private final String btw;
  private final List<String> models;
  private final Map<String, Number> limits = new LinkedHashMap<>();

  /** {@code configured} holds the limits that options set; the fixed ones are added here. */
  public InfoMethods(
      long startedAt, BtwMode btw, List<String> models, Map<String, Number> configured) {
    this.startedAt = startedAt;
    this.btw = btw.name().toLowerCase(Locale.ROOT);
    this.models = models;
    limits.put("messageBytes", Connection.MAX_MESSAGE_BYTES);
    limits.put("subscriptions", Connection.MAX_SUBSCRIPTIONS);
    limits.put("batch", Peer.MAX_BATCH);
    limits.put("questionBytes", Question.MAX_BYTES);
    limits.put("selectionBytes", Question.MAX_BYTES);
    limits.put("images", Question.MAX_IMAGES);
    limits.put("threadExchanges", SideThread.MAX_EXCHANGES);
    limits.put("threadBytes", SideThread.MAX_BYTES);
    limits.put("noteBytes", Notes.MAX_NOTE_BYTES);
    limits.put("notesBytes", Notes.MAX_SESSION_BYTES);
    limits.putAll(configured);
  }

  public void addTo(MethodTable table) {
    table.add(
        "server.info",
        null,
        NoParams.class,
        (caller, params) -> succeededFuture(info(caller.user())));
    table.add(
        "rpc.discover",
        null,
        NoParams.class,
        (caller, params) ->
            succeededFuture(Json.read(Build.text("openapi/openrpc.json"), JsonNode.class)));
  }

  private Info info(User user) {
    List<String> scopes = user.scopes().stream().sorted().map(Scope::wireName).toList();
    return new Info(Build.version(), user.name(), scopes, startedAt, btw, models, limits);
  }
}
