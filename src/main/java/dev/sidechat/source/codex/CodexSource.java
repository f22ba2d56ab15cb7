package dev.sidechat.source.codex;

import static dev.sidechat.source.file.Records.text;

import dev.sidechat.session.Message;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.SubAgent;
import dev.sidechat.source.file.FileCache;
import dev.sidechat.source.file.FileSource;
import dev.sidechat.source.file.FollowedFile;
import dev.sidechat.source.file.JsonLines;
import dev.sidechat.source.file.Overview;
import dev.sidechat.source.file.Projection;
import dev.sidechat.source.file.Stamp;
import dev.sidechat.source.file.Watch;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The threads of Codex, each in one or more rollout files under its home. */
public final class CodexSource extends FileSource {
  private static final String NAME = "codex";

  /** What a list needs of one file. */
  private record Skim(Header header, Overview overview) {}

  private final Path home;
  private final WriterLocks locks;
  private final FileCache<Skim> skims = new FileCache<>(CodexSource::skim);
  private final FileCache<Map<String, String>> titles = new FileCache<>(CodexSource::readTitles);
  private @Nullable Rollouts rollouts;

  /**
   * Creates the source without touching the disk.
   *
   * @param maxBytes the most heap that one transcript may take
   */
  public CodexSource(Vertx vertx, Path codexHome, long maxBytes) {
    super(NAME, vertx, codexHome.resolve("sessions"), maxBytes);
    this.home = codexHome;
    this.locks = new WriterLocks(codexHome);
  }

  @Override
  protected Follower follower(String id) {
    return new CodexFollower(id);
  }

  @Override
  protected List<SessionInfo> findAll() throws IOException {
    Rollouts all = rollouts();
    Map<String, String> names = titles(new Watch());
    skims.retain(all.files());
    return all.threads().entrySet().parallelStream()
        .flatMap(
            thread -> listed(thread.getKey(), Stamp.of(thread.getValue()), all, names).stream())
        .toList();
  }

  private Optional<SessionInfo> listed(
      String id, Stamp file, Rollouts all, Map<String, String> names) {
    Optional<Skim> skim = skims.get(file);
    if (!file.isFile() || skim.filter(found -> found.header().ofSubAgent()).isPresent()) {
      return Optional.empty();
    }
    Overview overview = skim.map(found -> withInherited(found, all)).orElse(Overview.UNKNOWN);
    return Optional.of(info(id, file, overview.titled(names.get(id)), new Watch()));
  }

  /** After a rewind or a fork, the first prompt is in an earlier file. */
  private Overview withInherited(Skim newest, Rollouts all) {
    Overview overview = newest.overview();
    Set<Path> seen = new HashSet<>();
    for (Header.Base base = newest.header().base(); base != null; ) {
      Path file = all.segment(base.segmentId());
      Skim earlier =
          file == null || !seen.add(file) ? null : skims.get(Stamp.of(file)).orElse(null);
      if (earlier == null) {
        break;
      }
      overview = overview.after(earlier.overview());
      base = earlier.header().base();
    }
    return overview;
  }

  private SessionInfo info(String id, Stamp file, Overview overview, Watch watch) {
    boolean atWork = overview.midTurn() && locks.state(id, watch) == WriterLocks.State.HELD;
    return overview.info(new SessionKey(NAME, id), atWork ? Boolean.TRUE : null, file);
  }

  private synchronized Rollouts rollouts() throws IOException {
    if (rollouts == null || !rollouts.isCurrent()) {
      rollouts = new Rollouts(home);
    }
    return rollouts;
  }

  private Map<String, String> titles(Watch watch) {
    return titles.get(watch.add(home.resolve("session_index.jsonl"))).orElse(Map.of());
  }

  private static Map<String, String> readTitles(Stamp index) throws IOException {
    Map<String, String> titles = new HashMap<>();
    JsonLines.read(
        index,
        Projection.fields("id", "thread_name"),
        entry -> {
          titles.put(text(entry, "id"), text(entry, "thread_name"));
          return true;
        });
    return titles;
  }

  private static Skim skim(Stamp file) throws IOException {
    Header header = Header.of(file);
    CodexConversation conversation = new CodexConversation(0);
    if (!header.ofSubAgent()) {
      conversation.skim(file);
    }
    return new Skim(header, conversation.overview());
  }

  private final class CodexFollower implements Follower {
    private final FollowedFile<CodexConversation> file = follow();
    private final String id;
    private final FileCache<Optional<List<Message>>> subAgentWork =
        new FileCache<>(own -> new CodexConversation(Header.of(own).ownFrom()).skimWork(own));

    CodexFollower(String id) {
      this.id = id;
    }

    @Override
    public FollowedFile<?> file() {
      return file;
    }

    @Override
    public Session look(Watch watch) throws IOException {
      Rollouts all = rollouts();
      Path newest = all.threads().get(id);
      if (newest == null) {
        throw notFound();
      }
      all.watchForNewFiles(newest, watch);
      Stamp stamp = watch.add(newest);
      CodexConversation conversation = file.catchUp(stamp, () -> open(stamp, all));
      Overview overview = conversation.overview().titled(titles(watch).get(id));
      return new Session(
          info(id, stamp, overview, watch),
          conversation.transcript(),
          subAgents(conversation.delegations(), all, watch),
          /* epoch= */ null,
          overview.localWorkspace());
    }

    /** A conversation that holds all the history that comes before {@code newest}. */
    private CodexConversation open(Stamp newest, Rollouts all) throws IOException {
      Header header = Header.of(newest);
      CodexConversation conversation = new CodexConversation(header.ownFrom());
      for (Rollouts.Part part : all.before(header)) {
        file.inherit(conversation, part.file(), part.endOffset(), part::holds);
      }
      return conversation;
    }

    private List<SubAgent> subAgents(Delegations delegations, Rollouts all, Watch watch) {
      List<SubAgent> running = new ArrayList<>();
      List<Path> read = new ArrayList<>();
      delegations
          .open()
          .forEach(
              (threadId, task) -> {
                Path path = all.threads().get(threadId);
                if (path != null) {
                  read.add(path);
                  Stamp own = watch.add(path);
                  subAgentWork
                      .get(own)
                      .flatMap(recent -> recent)
                      .filter(recent -> locks.state(threadId, watch) != WriterLocks.State.NOT_SEEN)
                      .ifPresent(
                          recent -> running.add(new SubAgent(task, recent, own.modifiedAt())));
                }
              });
      subAgentWork.retain(read);
      return running;
    }
  }
}
