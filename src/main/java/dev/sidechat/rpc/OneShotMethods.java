package dev.sidechat.rpc;

import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.access.Scope;
import dev.sidechat.answer.Exchange;
import dev.sidechat.answer.OneShots;
import dev.sidechat.answer.Question;
import dev.sidechat.command.Command;
import dev.sidechat.command.Commands;
import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionKey;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code btw.*} and {@code commands.*}: questions that last only as long as their connection. */
public final class OneShotMethods {
  private record CancelParams(@Nullable String exchangeId) {}

  private record ParseParams(@Nullable String line) {}

  private record RunParams(@Nullable String sessionKey, @Nullable String line)
      implements MethodTable.AboutSession {}

  private record Asked(String user, String exchangeId) {}

  private final OneShots oneShots;
  private final Commands commands;

  /** A POST holds one message, so a question that came in one is cancelled from elsewhere. */
  private final Map<Asked, Runnable> posted = new HashMap<>();

  public OneShotMethods(OneShots oneShots, Commands commands) {
    this.oneShots = oneShots;
    this.commands = commands;
  }

  public void addTo(MethodTable table) {
    table.addForSession(
        "btw.ask",
        Scope.ASK,
        AskParams.class,
        (caller, key, params) -> succeededFuture(ask(caller, params.toQuestion(key))));
    table.add(
        "btw.cancel",
        Scope.ASK,
        CancelParams.class,
        (caller, params) -> {
          cancel(caller, Failure.required(params.exchangeId(), "exchangeId"));
          return succeededFuture();
        });
    table.add(
        "commands.list",
        null,
        MethodTable.NoParams.class,
        (caller, params) -> succeededFuture(Map.of("commands", commands.list())));
    table.add(
        "commands.parse",
        null,
        ParseParams.class,
        (caller, params) -> succeededFuture(parse(params.line())));
    // A command needs the scope of what it does, which Commands checks.
    table.addForSession(
        "commands.run",
        null,
        RunParams.class,
        (caller, key, params) -> run(caller, key, parse(params.line())));
  }

  private Future<Exchange> ask(Connection caller, Question question) {
    SessionKey key = question.sessionKey();
    String id = question.exchangeId();
    if (caller.owns(id)) {
      throw Failure.invalid(
          "That exchangeId belongs to a question that is still running. Use a new one.");
    }
    OneShots.Running running =
        oneShots.ask(
            caller.user(),
            question,
            text -> caller.notify("btw.event", Event.delta(key, id, text)));
    caller.own(id, running.ended(), running.cancel());
    if (!caller.hearsEvents()) {
      Asked asked = new Asked(caller.user().name(), id);
      posted.put(asked, running.cancel());
      running.ended().onComplete(outcome -> posted.remove(asked, running.cancel()));
    }
    return running
        .ended()
        .compose(
            exchange -> {
              caller.notify("btw.event", Event.exchange(key, "side_result", exchange));
              return exchange.outcome();
            });
  }

  private void cancel(Connection caller, String id) {
    if (caller.owns(id)) {
      caller.cancel(id);
    } else {
      posted.getOrDefault(new Asked(caller.user().name(), id), () -> {}).run();
    }
  }

  private Command parse(@Nullable String line) {
    return commands.parse(Failure.required(line, "line"));
  }

  private Future<?> run(Connection caller, SessionKey key, Command command) {
    Promise<Void> ended = Promise.promise();
    Future<Commands.Result> result =
        commands.run(
            caller.user(), key, command, cancel -> caller.own(ended, ended.future(), cancel));
    result.onComplete(outcome -> ended.complete());
    return command.asks() ? succeededFuture(result) : result;
  }
}
