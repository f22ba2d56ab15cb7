package dev.sidechat.context;

import dev.sidechat.context.status.StatusReport;
import dev.sidechat.memory.Memory;
import dev.sidechat.session.Message;
import dev.sidechat.session.MessageLog;
import dev.sidechat.session.Role;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.SubAgent;
import dev.sidechat.testing.Loop;
import dev.sidechat.testing.ManualClock;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A session that a test writes, and the {@link Contexts} that is asked about it. */
public final class Desk {
  public static final int BUDGET = 24_576;
  private static final SessionKey KEY = SessionKey.parse("push:test");

  public final ManualClock clock = new ManualClock();
  public final MessageLog log = new MessageLog();
  public final Memory memory = new Memory(1L << 30, clock);
  public final Contexts contexts;
  public List<SubAgent> subAgents = List.of();
  public @Nullable Boolean running;
  public @Nullable Path workspace;
  private final Loop loop;
  private final Random random = new Random(7);
  private int ids;

  public Desk(Loop loop, int budget) {
    this.loop = loop;
    this.contexts = new Contexts(loop.vertx, memory, clock, budget);
  }

  /** Appends a message and returns its ref. */
  public int add(
      Role role, String text, @Nullable String tool, @Nullable String callId, boolean error) {
    log.put(new Message("m" + ++ids, role, text, tool, callId, error, clock.millis()));
    return log.size();
  }

  public int user(String text) {
    return add(Role.USER, text, null, null, false);
  }

  public int agent(String text) {
    return add(Role.ASSISTANT, text, null, null, false);
  }

  /** Single quotes in the input stand for double ones. */
  public int call(String tool, String input) {
    return add(Role.TOOL_CALL, input.replace('\'', '"'), tool, null, false);
  }

  public int result(String text) {
    return add(Role.TOOL_RESULT, text, null, null, false);
  }

  public int error(String text) {
    return add(Role.TOOL_RESULT, text, null, null, true);
  }

  /** Appends turns of about 8 KB each, in words that no question uses. */
  public void work(int turns) {
    for (int turn = 0; turn < turns; turn++) {
      user(noise(12));
      for (int step = 0; step < 3; step++) {
        call("Read", "{'file_path':'lib/" + noise(1) + ".py'}");
        result(
            Stream.generate(() -> "    " + noise(8)).limit(40).collect(Collectors.joining("\n")));
      }
      agent(noise(30));
    }
  }

  public Session session() {
    SessionInfo info = new SessionInfo(KEY, null, null, running, null, null);
    return new Session(info, log.snapshot(), subAgents, null, workspace);
  }

  public Briefing brief(Inquiry inquiry) {
    return contexts.brief(session(), inquiry);
  }

  public Prompt prompt(Inquiry inquiry) {
    return loop.await(brief(inquiry)::prompt);
  }

  /** The session text that goes with a question. */
  public String shown(String question, Turn... thread) {
    Prompt prompt = prompt(asking(question, thread));
    return prompt.head() + prompt.tail();
  }

  public StatusReport status() {
    return loop.await(() -> contexts.status(session()));
  }

  public static Inquiry asking(String question, Turn... thread) {
    return new Inquiry("thread", question, null, List.of(thread), List.of());
  }

  private String noise(int words) {
    return Stream.generate(
            () -> "zq" + Integer.toString(random.nextInt(4000), 36).replaceAll("\\d", "x"))
        .limit(words)
        .collect(Collectors.joining(" "));
  }
}
