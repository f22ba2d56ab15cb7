package dev.sidechat.command;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.access.Scope;
import dev.sidechat.access.User;
import dev.sidechat.answer.OneShots;
import dev.sidechat.answer.Question;
import dev.sidechat.notes.Notes;
import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionKey;
import io.vertx.core.Future;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs a typed line for a user, on a surface that shows plain text. */
public final class Commands {
  /** Goes before a one-shot answer. */
  public static final String SIDE_LABEL =
      "Side answer (the agent did not see this; /note would have kept it for the agent):";

  /** Goes after an answer that met the model's output limit. */
  public static final String CUT_SHORT = "[Cut short at the model's output limit.]";

  /** {@code reply} is there when the line was handled. */
  public record Result(boolean handled, @Nullable String reply) {}

  private final OneShots oneShots;
  private final NoteCommands noteCommands;
  private final BtwMode btw;

  public Commands(OneShots oneShots, Notes notes, BtwMode btw) {
    this.oneShots = oneShots;
    this.noteCommands = new NoteCommands(notes);
    this.btw = btw;
  }

  public List<CommandInfo> list() {
    return CommandInfo.all(btw);
  }

  public Command parse(String line) {
    return Command.parse(line, btw);
  }

  public Future<Result> run(User user, SessionKey key, String line) {
    return run(user, key, parse(line), cancel -> {});
  }

  /**
   * Runs what is already parsed, if the user has the scope of what it does. A surface that adds to
   * a question, or words the answer itself, takes a command that {@link Command#asks} to {@link
   * OneShots} and brings the others here.
   *
   * @param onAbort is given what cancels a question, should the caller go away
   */
  public Future<Result> run(
      User user, SessionKey key, Command command, Consumer<Runnable> onAbort) {
    try {
      user.require(key);
      return switch (command.kind()) {
        case NONE -> succeededFuture(new Result(false, null));
        case HELP -> succeededFuture(handled(help()));
        case ASK -> {
          user.require(Scope.ASK);
          yield ask(user, key, command, onAbort).map(Commands::handled);
        }
        case NOTE -> {
          user.require(Scope.NOTES);
          yield noteCommands.run(key, command).map(Commands::handled);
        }
      };
    } catch (Failure refusal) {
      return failedFuture(refusal);
    }
  }

  /** A one-shot answer as plain-text surfaces show it. */
  public static String labelled(String answer, boolean truncated) {
    return SIDE_LABEL + "\n\n" + answer + (truncated ? "\n\n" + CUT_SHORT : "");
  }

  private String help() {
    return list().stream().map(CommandInfo::line).collect(Collectors.joining("\n"));
  }

  private Future<String> ask(
      User user, SessionKey key, Command command, Consumer<Runnable> onAbort) {
    if (!command.asks()) {
      return succeededFuture(command.usage());
    }
    OneShots.Running running = oneShots.ask(user, Question.of(key, command.text()), delta -> {});
    onAbort.accept(running.cancel());
    return running
        .result()
        .map(done -> labelled(done.answer(), Objects.equals(done.truncated(), true)));
  }

  private static Result handled(String reply) {
    return new Result(true, reply);
  }
}
