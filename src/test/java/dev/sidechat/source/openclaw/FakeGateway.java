package dev.sidechat.source.openclaw;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.core.json.JsonObject;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** A stand-in for an OpenClaw Gateway, with its handshake, paging, cursors and caps on text. */
final class FakeGateway {
  static final String TOKEN = "shared-secret";
  static final String DEVICE_TOKEN = "issued-to-device";
  private static final String NONCE = "nonce-1";
  private static final int DELTA_ROWS = 200;
  private static final int DELTA_CHARS = 8_000;
  private static final int PAGE_CHARS = 131_072;

  /** One session. {@code generation} changes whenever its cursors become void. */
  static final class Stored {
    final List<JsonObject> rows = new ArrayList<>();
    final JsonObject info = new JsonObject();
    String sessionId = UUID.randomUUID().toString();
    int generation;
    String runText;
  }

  final Map<String, Stored> sessions = new LinkedHashMap<>();
  final List<JsonObject> requests = new CopyOnWriteArrayList<>();

  /** Sees each request first, and may answer it with an error. */
  Function<JsonObject, JsonObject> interceptor = request -> null;

  List<String> grantedScopes = List.of("operator.read");
  long tickMillis = 30_000;
  private final List<ServerWebSocket> subscribers = new ArrayList<>();
  private final Vertx vertx;
  private HttpServer server;
  private int port;
  private long ids;
  private boolean away;

  FakeGateway(Vertx vertx) {
    this.vertx = vertx;
  }

  Future<URI> start() {
    server = vertx.createHttpServer().webSocketHandler(this::greet);
    return server
        .listen(port, "127.0.0.1")
        .map(
            listening -> {
              port = listening.actualPort();
              return URI.create("ws://127.0.0.1:" + port);
            });
  }

  /** Drops every connection, and each new one until it is back. */
  void setAway(boolean isAway) {
    away = isAway;
    List.copyOf(subscribers).forEach(ServerWebSocket::close);
    subscribers.clear();
  }

  Stored session(String key) {
    return sessions.computeIfAbsent(
        key,
        created -> {
          Stored stored = new Stored();
          stored.info.put("key", key).put("createdAt", ++ids).put("updatedAt", ids);
          return stored;
        });
  }

  void say(String key, String role, String text) {
    add(key, new JsonObject().put("role", role).put("content", text));
  }

  void add(String key, JsonObject row) {
    JsonObject meta = row.getJsonObject("__openclaw", new JsonObject()).put("id", "e" + ++ids);
    session(key).rows.add(row.put("timestamp", ids).put("__openclaw", meta));
    JsonObject payload =
        JsonObject.of("sessionKey", key, "messageSeq", session(key).rows.size(), "message", row);
    subscribers.forEach(socket -> sendEvent(socket, "session.message", payload));
  }

  /** As {@code /new} does, with no event that says so. */
  void startAfresh(String key) {
    session(key).rows.clear();
    mark(key, "reset");
  }

  void reset(String key) {
    startAfresh(key);
    emit("sessions.changed", key, "reset");
  }

  void compact(String key) {
    mark(key, "compaction");
  }

  void rewind(String key, int keep) {
    Stored stored = session(key);
    stored.rows.subList(keep, stored.rows.size()).clear();
    stored.sessionId = UUID.randomUUID().toString();
    stored.generation++;
  }

  void trim(String key, int drop) {
    session(key).rows.subList(0, drop).clear();
    session(key).generation++;
  }

  void delete(String key) {
    sessions.remove(key);
    emit("sessions.changed", key, "delete");
    emit("sessions.changed", null, "delete");
  }

  void emit(String event, String key, String reason) {
    JsonObject payload = new JsonObject().put("sessionKey", key).put("reason", reason);
    subscribers.forEach(socket -> sendEvent(socket, event, payload));
  }

  List<JsonObject> paramsOf(String method) {
    return requests.stream()
        .filter(request -> request.getString("method").equals(method))
        .map(request -> request.getJsonObject("params"))
        .toList();
  }

  static JsonObject error(String code, JsonObject details) {
    return new JsonObject()
        .put("code", code)
        .put("message", "quotes " + TOKEN)
        .put("details", details);
  }

  private void mark(String key, String kind) {
    session(key).generation++;
    add(
        key,
        JsonObject.of(
            "role", "system", "content", kind, "__openclaw", JsonObject.of("kind", kind)));
  }

  private void greet(ServerWebSocket socket) {
    if (away || socket.headers().contains("Origin")) {
      socket.close();
      return;
    }
    socket.closeHandler(closed -> subscribers.remove(socket));
    socket.textMessageHandler(text -> serve(socket, new JsonObject(text)));
    sendEvent(socket, "connect.challenge", JsonObject.of("nonce", NONCE, "ts", 1234));
  }

  private void serve(ServerWebSocket socket, JsonObject request) {
    requests.add(request);
    JsonObject params = request.getJsonObject("params");
    String method = request.getString("method");
    JsonObject error = interceptor.apply(request);
    if (error == null && method.equals("connect")) {
      error = checkLogin(params);
    }
    JsonObject reply =
        JsonObject.of("type", "res", "id", request.getValue("id"), "ok", error == null);
    if (error != null) {
      reply.put("error", error);
    } else {
      reply.put(
          "payload",
          switch (method) {
            case "connect" ->
                JsonObject.of(
                    "auth", JsonObject.of("scopes", grantedScopes, "deviceToken", DEVICE_TOKEN),
                    "policy", JsonObject.of("tickIntervalMs", tickMillis));
            case "sessions.subscribe" -> JsonObject.of("subscribed", subscribers.add(socket));
            case "sessions.list" -> list(params);
            case "chat.history" -> history(params);
            case "chat.message.get" -> message(params);
            default -> throw new AssertionError("Not a method that reads: " + method);
          });
    }
    socket.writeTextMessage(reply.encode());
  }

  private static JsonObject checkLogin(JsonObject params) {
    String token = params.getJsonObject("auth").getString("token", "");
    if (!token.equals(TOKEN) && !token.equals(DEVICE_TOKEN)) {
      return error("INVALID_REQUEST", JsonObject.of("code", "AUTH_TOKEN_MISMATCH"));
    }
    JsonObject device = params.getJsonObject("device");
    JsonObject client = params.getJsonObject("client");
    try {
      byte[] key = Base64.getUrlDecoder().decode(device.getString("publicKey"));
      String id = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(key));
      byte[] x509 =
          HexFormat.of().parseHex("302a300506032b6570032100" + HexFormat.of().formatHex(key));
      Signature signature = Signature.getInstance("Ed25519");
      signature.initVerify(
          KeyFactory.getInstance("Ed25519").generatePublic(new X509EncodedKeySpec(x509)));
      signature.update(
          "v3|%s|%s|%s|operator|operator.read|1234|%s|%s|%s|"
              .formatted(
                  id,
                  client.getString("id"),
                  client.getString("mode"),
                  token,
                  NONCE,
                  client.getString("platform"))
              .getBytes(UTF_8));
      boolean valid =
          id.equals(device.getString("id"))
              && signature.verify(Base64.getUrlDecoder().decode(device.getString("signature")));
      return valid
          ? null
          : error("INVALID_REQUEST", JsonObject.of("code", "DEVICE_AUTH_SIGNATURE_INVALID"));
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  private JsonObject list(JsonObject params) {
    int offset = params.getInteger("offset");
    List<JsonObject> rows =
        sessions.values().stream()
            .skip(offset)
            .limit(params.getInteger("limit"))
            .map(stored -> stored.info)
            .toList();
    int next = offset + rows.size();
    return JsonObject.of("sessions", rows, "hasMore", next < sessions.size(), "nextOffset", next);
  }

  private Stored find(JsonObject params) {
    String key = params.getString("sessionKey");
    return sessions.get(key.startsWith("agent:") ? key : "agent:main:" + key);
  }

  private JsonObject history(JsonObject params) {
    Stored stored = find(params);
    String cursor = params.getString("cursor");
    if (stored == null) {
      return cursor == null ? JsonObject.of("messages", List.of()) : JsonObject.of("kind", "reset");
    }
    int size = stored.rows.size();
    String era = stored.sessionId + stored.generation + "@";
    JsonObject reply =
        JsonObject.of("sessionInfo", stored.info, "deltaCursor", size == 0 ? null : era + size);
    if (stored.runText != null) {
      reply.put("inFlightRun", JsonObject.of("runId", "run", "text", stored.runText));
    }
    if (cursor == null) {
      int end = Math.max(0, size - params.getInteger("offset", 0));
      int start = Math.max(0, end - params.getInteger("limit"));
      return reply
          .put("sessionId", stored.sessionId)
          .put("messages", shown(stored, start, end, PAGE_CHARS))
          .put("totalMessages", size)
          .put("hasMore", start > 0)
          .put("nextOffset", size - start);
    }
    int from = Integer.parseInt(cursor.substring(cursor.indexOf('@') + 1));
    if (!cursor.startsWith(era) || size - from > DELTA_ROWS) {
      return JsonObject.of("kind", "reset");
    }
    List<JsonObject> rows = shown(stored, from, size, DELTA_CHARS);
    return reply
        .put("kind", "delta")
        .put("messages", rows.stream().map(row -> JsonObject.of("message", row)).toList());
  }

  private static List<JsonObject> shown(Stored stored, int from, int to, int maxChars) {
    List<JsonObject> rows = new ArrayList<>();
    for (int i = from; i < to; i++) {
      JsonObject row = stored.rows.get(i).copy();
      JsonObject meta = row.getJsonObject("__openclaw").put("seq", i + 1);
      if (row.getValue("content") instanceof String text && text.length() > maxChars) {
        row.put("content", text.substring(0, 10));
        meta.put("truncated", true);
      }
      rows.add(row);
    }
    return rows;
  }

  private JsonObject message(JsonObject params) {
    return find(params).rows.stream()
        .filter(
            row ->
                row.getJsonObject("__openclaw")
                    .getString("id")
                    .equals(params.getString("messageId")))
        .findFirst()
        .map(row -> JsonObject.of("ok", true, "message", row))
        .orElseGet(() -> JsonObject.of("ok", false, "unavailableReason", "not_found"));
  }

  private static void sendEvent(ServerWebSocket socket, String event, JsonObject payload) {
    socket.writeTextMessage(
        JsonObject.of("type", "event", "event", event, "payload", payload).encode());
  }
}
