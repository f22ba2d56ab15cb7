package dev.sidechat.channel;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import dev.sidechat.access.Scope;
import dev.sidechat.access.User;
import dev.sidechat.answer.Exchange;
import dev.sidechat.answer.OneShots;
import dev.sidechat.answer.Question;
import dev.sidechat.command.Command;
import dev.sidechat.command.CommandInfo;
import dev.sidechat.context.Selection;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.Transcript;
import io.vertx.core.Future;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Carries out what a listed sender typed, and words the reply. */
final class Conversations {
  private static final Pattern OWN_COMMAND =
      Pattern.compile(
          "[\\s\\p{Z}\\p{Cf}]*+/(sessions|use|start)(?:[\\s\\p{Z}]++|\\z)",
          Pattern.CASE_INSENSITIVE);

  /** A command that has taken effect, though its reply may take a while. */
  record Pending(Future<String> text) {
    static Pending of(String text) {
      return new Pending(succeededFuture(text));
    }
  }

  private final ChatApp app;
  private final ChannelHost host;
  private final Wording wording;
  private final SessionPicker picker;
  private final Set<OneShots.Running> running = new HashSet<>();
  private boolean closed;

  Conversations(ChatApp app, ChannelHost host, ChatState state) {
    this.app = app;
    this.host = host;
    this.wording = new Wording(app.literal(), host.clock());
    this.picker = new SessionPicker(host.sessions(), state, wording);
  }

  List<CommandInfo> commandList() {
    return Stream.concat(host.commands().list().stream(), SessionPicker.COMMANDS.stream()).toList();
  }

  /** In a group, whatever is no command of ours is other people's talk. */
  boolean concerns(Incoming message) {
    return message.group() == null
        || host.commands().parse(message.text()).kind() != Command.Kind.NONE
        || OWN_COMMAND.matcher(message.text()).lookingAt();
  }

  Future<Pending> take(Incoming message) {
    Matcher own = OWN_COMMAND.matcher(message.text());
    if (own.lookingAt()) {
      String argument = message.text().substring(own.end()).strip();
      return switch (own.group(1).toLowerCase(Locale.ROOT)) {
        case "sessions" -> picker.list(message.chat(), argument).map(Pending::of);
        case "use" -> picker.use(message.chat(), argument).map(Pending::of);
        default -> succeededFuture(Pending.of(help()));
      };
    }
    Command command = host.commands().parse(message.text());
    return switch (command.kind()) {
      case HELP -> succeededFuture(Pending.of(help()));
      case NONE ->
          succeededFuture(
              Pending.of("That is not a command, and nothing was sent on.\n\n" + help()));
      case NOTE ->
          picker
              .current(message.chat())
              .compose(key -> note(message, key, command))
              .map(Pending::of);
      case ASK ->
          command.asks()
              ? picker.current(message.chat()).map(key -> new Pending(ask(message, key, command)))
              : succeededFuture(Pending.of(command.usage()));
    };
  }

  String explain(Throwable cause) {
    return wording.failure(Failure.of(cause));
  }

  void close() {
    closed = true;
    List.copyOf(running).forEach(question -> question.cancel().run());
  }

  private String help() {
    return commandList().stream()
        .map(command -> command.usage() + "\n  " + command.description())
        .collect(Collectors.joining("\n"));
  }

  private Future<String> note(Incoming message, SessionKey key, Command command) {
    return host.commands()
        .run(userOf(message), key, command, cancel -> {})
        .compose(
            result ->
                view(key)
                    .map(session -> wording.notes(session.info(), requireNonNull(result.reply()))));
  }

  private Future<String> ask(Incoming message, SessionKey key, Command command) {
    String quoted = message.selection();
    Selection selection = quoted == null ? null : new Selection(quoted, null);
    return message
        .images()
        .get()
        .map(
            images ->
                new Question(key, Question.newId(), command.text(), selection, null, null, images))
        .compose(question -> answer(userOf(message), question))
        .compose(exchange -> view(key).map(session -> wording.answer(exchange, session)));
  }

  private Future<Exchange> answer(User user, Question question) {
    if (closed) {
      return failedFuture(new Failure(Reason.CANCELLED, "sidechat is shutting down."));
    }
    OneShots.Running asked = host.oneShots().ask(user, question, delta -> {});
    running.add(asked);
    return asked.result().andThen(outcome -> running.remove(asked));
  }

  /** For the title and the cited messages. A reply is worth sending without them. */
  private Future<Session> view(SessionKey key) {
    return host.sessions().read(key).otherwise(new Session(SessionInfo.of(key), Transcript.EMPTY));
  }

  /** Never the owner, so a chat reads no file and inherits no sandbox. */
  private User userOf(Incoming message) {
    return new User(
        app.id() + ":" + message.sender(),
        Set.of(Scope.ASK, Scope.READ, Scope.NOTES),
        List.of("*"),
        null);
  }
}
