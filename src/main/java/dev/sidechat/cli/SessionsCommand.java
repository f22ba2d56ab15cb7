package dev.sidechat.cli;

import dev.sidechat.cli.tui.Cells;
import dev.sidechat.cli.tui.SessionLabels;
import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionInfo;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sidechat sessions}. */
@Command(name = "sessions", description = "List sessions, newest first.")
final class SessionsCommand implements Callable<Integer> {
  private static final int ACTIVITY_COLUMNS = 12;
  private static final int MOST_TITLE_COLUMNS = 50;

  @Mixin private LinkOptions linking;

  @Option(names = "--here", description = "Only those of this folder, as `btw` ranks them.")
  private boolean here;

  @Option(
      names = {"-n", "--limit"},
      paramLabel = "N",
      description = "The most to list; 0 is no limit. Default: 100.")
  private int limit = 100;

  @Option(names = "--json", description = "Print {sessions, more} as JSON.")
  private boolean json;

  @Parameters(paramLabel = "WORD", description = "Each must be in the key, title, folder or model.")
  private List<String> words = List.of();

  private record Listing(List<SessionInfo> sessions, boolean more) {}

  @Override
  public Integer call() {
    if (limit < 0) {
      throw Failure.invalid("--limit is 0 or more.");
    }
    SessionFinder finder = new SessionFinder(linking.open()::call);
    String query = String.join(" ", words);
    List<SessionInfo> found = here ? finder.here(query) : finder.list(query);
    List<SessionInfo> shown = limit == 0 ? found : found.stream().limit(limit).toList();
    if (json) {
      Output.json(new Listing(shown, shown.size() < found.size()));
    } else if (shown.isEmpty()) {
      Output.tell("No sessions found.");
    } else {
      printTable(shown);
    }
    if (shown.size() < found.size()) {
      Output.tell("These are " + shown.size() + " of " + found.size() + "; --limit 0 lists all.");
    }
    return 0;
  }

  private static void printTable(List<SessionInfo> sessions) {
    int keyColumns = widest(sessions, SessionLabels::key);
    int titleColumns = Math.min(MOST_TITLE_COLUMNS, widest(sessions, SessionLabels::title));
    for (SessionInfo session : sessions) {
      Output.line(
          String.join(
                  "  ",
                  Cells.fit(SessionLabels.key(session), keyColumns),
                  Cells.fit(SessionLabels.activity(session), ACTIVITY_COLUMNS),
                  Cells.fit(SessionLabels.title(session), titleColumns),
                  SessionLabels.folder(session))
              .stripTrailing());
    }
  }

  private static int widest(List<SessionInfo> sessions, Function<SessionInfo, String> label) {
    return sessions.stream().map(label).mapToInt(Cells::width).max().orElse(0);
  }
}
