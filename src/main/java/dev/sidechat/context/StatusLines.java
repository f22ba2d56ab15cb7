package dev.sidechat.context;

import dev.sidechat.context.status.Activity;
import dev.sidechat.context.status.Plan;
import dev.sidechat.context.status.Status;
import dev.sidechat.session.Session;
import dev.sidechat.session.SubAgent;
import dev.sidechat.text.Utf8;
import java.util.List;

/** Words a session's status for a model, the lines that matter most first. */
final class StatusLines {
  private static final int MAX_FILES = 12;
  private static final int MAX_SUB_AGENTS = 8;

  private final StringBuilder lines = new StringBuilder();
  private int room;

  private StatusLines(int room) {
    this.room = room;
  }

  /** Whole lines, of at most {@code maxBytes} in all. */
  static String of(Session session, Status status, long now, int maxBytes) {
    StatusLines out = new StatusLines(maxBytes);
    for (int call : status.pending()) {
      out.add(
          "Not finished: "
              + Quoting.ref(call)
              + " has no result yet. It may be running or awaiting approval.");
    }
    out.addTimes(session, now);
    out.addRef("First request", status.task());
    out.addRef("Latest request", status.request() == status.task() ? -1 : status.request());
    out.addRef("Last error", status.lastError());
    out.addRef("Last edit", status.lastEdit());
    out.addFiles(status.files());
    out.addSubAgents(session.subAgents(), now);

    if (status.plan() != null) {
      out.addPlan(status.plan());
    }
    return out.lines.toString();
  }

  private void addTimes(Session session, long now) {
    Long wroteAt = Activity.lastWriteAt(session);
    Boolean running = session.info().running();
    add(
        "It is "
            + Quoting.time(now)
            + "."
            + (wroteAt == null ? "" : " The agent last wrote " + Activity.ago(now - wroteAt) + ".")
            + (running == null
                ? ""
                : running ? " Its turn has not ended." : " It is not running."));
  }

  private void addRef(String what, int index) {
    if (index >= 0) {
      add(what + ": " + Quoting.ref(index));
    }
  }

  private void addFiles(List<Status.EditedFile> files) {
    if (!files.isEmpty()) {
      StringBuilder line =
          new StringBuilder("Files edited, newest first: ").append(files.get(0).path());
      int listed = 1;
      for (; listed < Math.min(files.size(), MAX_FILES) && line.length() < room / 3; listed++) {
        line.append(", ").append(files.get(listed).path());
      }
      add(Quoting.defuse(line + (listed < files.size() ? ", and more" : "")));
    }
  }

  private void addSubAgents(List<SubAgent> subAgents, long now) {
    for (SubAgent subAgent : subAgents.subList(0, Math.min(subAgents.size(), MAX_SUB_AGENTS))) {
      String doing = Activity.doing(subAgent);
      Long at = subAgent.updatedAt();
      add(
          Quoting.defuse(
              "Unfinished sub-agent: "
                  + Activity.line(subAgent.task())
                  + (doing == null ? "" : " | its latest step: " + doing)
                  + (at == null ? "" : " | " + Activity.ago(now - at))));
    }
  }

  /** When not all steps fit, those that are done make way first. */
  private void addPlan(Plan plan) {
    add("Plan, " + plan.completed() + " of " + plan.items().size() + " steps completed:");
    int needed = plan.items().stream().mapToInt(item -> Utf8.length(step(item)) + 1).sum();
    for (Plan.Item item : plan.items()) {
      if (needed <= room || item.status() != Plan.State.COMPLETED) {
        add(step(item));
      }
      needed -= Utf8.length(step(item)) + 1;
    }
  }

  private static String step(Plan.Item item) {
    return "- " + item.status().wireName() + ": " + Quoting.defuse(item.text());
  }

  private void add(String line) {
    int bytes = Utf8.length(line) + 1;
    if (bytes <= room) {
      lines.append(line).append('\n');
      room -= bytes;
    }
  }
}
