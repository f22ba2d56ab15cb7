package dev.sidechat.source.http;

import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.memory.Allowance;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Message;
import dev.sidechat.session.MessageLog;
import dev.sidechat.session.Reason;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.SessionSource;
import dev.sidechat.session.Transcript;
import dev.sidechat.source.chat.ChatMessage;
import dev.sidechat.source.chat.Verbatim;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.net.URI;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code http:} source. With a cursor it reads only what is new. */
public final class HttpSource implements SessionSource {
  public static final String NAME = "http";

  private final HistoryEndpoint endpoint;
  private final InstantSource clock;
  private final long maxBytes;

  public HttpSource(
      Vertx vertx,
      URI url,
      @Nullable String token,
      Allowance allowance,
      InstantSource clock,
      long maxBytes) {
    this.endpoint = new HistoryEndpoint(vertx, url, token, allowance);
    this.clock = clock;
    this.maxBytes = maxBytes;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Reader reader(String id) {
    return new HistoryReader(new SessionKey(NAME, id));
  }

  @Override
  public Future<Void> close() {
    return endpoint.close();
  }

  private final class HistoryReader implements Reader {
    private SessionInfo info;
    private MessageLog log = new MessageLog();
    private @Nullable String epoch;
    private @Nullable String cursor;
    private HistoryEndpoint.@Nullable Fetch fetch;

    HistoryReader(SessionKey key) {
      this.info = SessionInfo.of(key);
    }

    @Override
    public Future<Session> read() {
      String after = cursor;
      HistoryEndpoint.Fetch mine = endpoint.new Fetch();
      fetch = mine;
      return mine.page(info.sessionKey().id(), after)
          .andThen(
              outcome -> {
                fetch = null;
                // The cursor may be what was refused, or of a session that is gone.
                cursor = mine.wasRefused() ? null : cursor;
              })
          .compose(
              page -> {
                // Such a reply to a cursor may be partial, and only the whole history is safe.
                if (after != null && (page.cursor() == null || isNewEpoch(page))) {
                  cursor = null;
                  return read();
                }
                return succeededFuture(take(page, /* whole= */ after == null));
              });
    }

    private boolean isNewEpoch(HistoryEndpoint.Page page) {
      return page.epoch() != null && !page.epoch().text().equals(epoch);
    }

    private Session take(HistoryEndpoint.Page page, boolean whole) {
      MessageLog base = whole ? new MessageLog() : log;
      List<Message> messages;
      try {
        messages = ChatMessage.convert(page.messages(), base);
      } catch (Failure flaw) {
        throw HistoryEndpoint.malformed(flaw.getMessage());
      }
      if (base.heapBytesWith(messages) > maxBytes) {
        throw new Failure(
            Reason.LIMIT_EXCEEDED, "The session is larger than --cache-bytes. Raise it.");
      }
      if (isNewEpoch(page)) {
        epoch = Verbatim.textOf(page.epoch());
        info = SessionInfo.of(info.sessionKey());
        log = new MessageLog();
      }
      Transcript before = log.snapshot();
      if (whole) {
        log.become(messages);
      } else {
        messages.forEach(log::put);
      }
      cursor = Verbatim.textOf(page.cursor());
      Transcript now = log.snapshot();
      info =
          info.with(
              page.title(), page.model(), page.running(), page.workspace(), updatedAt(before, now));
      return new Session(info, now, List.of(), epoch, null);
    }

    /** The newest message's own time; failing that, when a change was first seen. */
    private @Nullable Long updatedAt(Transcript before, Transcript now) {
      Long stated = now.isEmpty() ? null : now.get(now.size() - 1).ts();
      boolean grew = !before.isEmpty() && now.commonPrefix(before) < now.size();
      return stated == null && grew ? Long.valueOf(clock.millis()) : stated;
    }

    @Override
    public long progress() {
      return fetch == null ? 0 : fetch.progress();
    }

    @Override
    public void abort() {
      if (fetch != null) {
        fetch.stop(HistoryEndpoint.unavailable("was not waited for"));
      }
    }
  }
}
