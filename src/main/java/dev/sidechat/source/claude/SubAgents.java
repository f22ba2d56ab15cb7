package dev.sidechat.source.claude;

import static dev.sidechat.source.file.Records.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.Message;
import dev.sidechat.session.SubAgent;
import dev.sidechat.source.file.FileCache;
import dev.sidechat.source.file.Folders;
import dev.sidechat.source.file.JsonLines;
import dev.sidechat.source.file.Projection;
import dev.sidechat.source.file.Records;
import dev.sidechat.source.file.Stamp;
import dev.sidechat.source.file.Watch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds the files of one session's running sub-agents and reads what they did last. */
final class SubAgents {
  private static final String PREFIX = "agent-";
  private static final int MOST = 16;
  private static final Projection FIRST_RECORD =
      Projection.fields("sessionId").with("message", Projection.fields("content"));

  /** How a sub-agent's file begins. */
  private record Start(String sessionId, int promptHash) {}

  private final String sessionId;
  private final FileCache<Start> starts = new FileCache<>(SubAgents::start);
  private final FileCache<String> callIds =
      new FileCache<>(meta -> text(Records.document(meta), "toolUseId"));
  private final FileCache<Optional<List<Message>>> work =
      new FileCache<>(file -> ClaudeConversation.ofSubAgent().skimWork(file));

  SubAgents(String sessionId) {
    this.sessionId = sessionId;
  }

  static boolean isSubAgent(String fileName) {
    return fileName.startsWith(PREFIX);
  }

  /** Those that have not finished and have written since {@code since}. */
  List<SubAgent> running(List<ToolCalls.Delegation> open, Path project, long since, Watch watch) {
    if (open.isEmpty()) {
      return List.of();
    }
    List<Stamp> files = files(project, watch);
    List<SubAgent> running = new ArrayList<>();
    List<Path> read = new ArrayList<>();
    for (ToolCalls.Delegation delegation :
        open.subList(Math.max(0, open.size() - MOST), open.size())) {
      JsonNode input = Records.object(delegation.call().text());
      Stamp file =
          files.stream()
              .filter(each -> !read.contains(each.path()))
              .filter(each -> belongs(each, delegation, text(input, "prompt")))
              .findFirst()
              .orElse(null);
      if (file == null) {
        watch.recheckSoon();
      } else if (watch.add(file).modifiedAt() >= since) {
        read.add(file.path());
        String task = Records.join(List.of(text(input, "description"), text(input, "prompt")));
        work.get(file)
            .flatMap(recent -> recent)
            .ifPresent(recent -> running.add(new SubAgent(task, recent, file.modifiedAt())));
      }
    }
    work.retain(read);
    return running;
  }

  /** Newest first. Older versions keep them beside the sessions. */
  private List<Stamp> files(Path project, Watch watch) {
    Path own = project.resolve(sessionId).resolve("subagents");
    return Folders.listIfReadable(watch.add(own).exists() ? own : watch.add(project).path())
        .stream()
        .filter(file -> isSubAgent(Folders.name(file)) && Folders.name(file).endsWith(".jsonl"))
        .map(Stamp::of)
        .sorted(Comparator.comparing(Stamp::modified).reversed())
        .toList();
  }

  private boolean belongs(Stamp file, ToolCalls.Delegation delegation, String prompt) {
    String name = Folders.name(file.path());
    if (delegation.agentId() != null) {
      return name.equals(PREFIX + delegation.agentId() + ".jsonl");
    }
    Stamp meta = Stamp.of(file.path().resolveSibling(name.replace(".jsonl", ".meta.json")));
    String callId = callIds.get(meta).orElse("");
    return callId.isEmpty()
        ? starts.get(file).filter(new Start(sessionId, prompt.hashCode())::equals).isPresent()
        : callId.equals(delegation.call().callId());
  }

  private static Start start(Stamp file) throws IOException {
    JsonNode first = JsonLines.first(file, FIRST_RECORD);
    return new Start(
        text(first, "sessionId"), UserText.of(first.path("message").path("content")).hashCode());
  }
}
