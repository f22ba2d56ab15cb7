package dev.sidechat.source.claude;

import static java.util.Objects.requireNonNull;

import dev.sidechat.session.Session;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.source.file.FileCache;
import dev.sidechat.source.file.FileSource;
import dev.sidechat.source.file.Folders;
import dev.sidechat.source.file.FollowedFile;
import dev.sidechat.source.file.Overview;
import dev.sidechat.source.file.Records;
import dev.sidechat.source.file.Stamp;
import dev.sidechat.source.file.Watch;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The sessions of Claude Code, each in {@code projects/PROJECT/ID.jsonl} of its folder. */
public final class ClaudeSource extends FileSource {
  private static final String NAME = "claude";
  private static final String SUFFIX = ".jsonl";
  private static final Pattern ID = Pattern.compile("\\w[\\w.-]{0,200}");

  private final Path projects;
  private final Processes processes;
  private final FileCache<Overview> overviews = new FileCache<>(ClaudeSource::skim);

  /**
   * Creates the source without touching the disk.
   *
   * @param maxBytes the most heap that one transcript may take
   */
  public ClaudeSource(Vertx vertx, Path configDir, long maxBytes) {
    super(NAME, vertx, configDir.resolve("projects"), maxBytes);
    this.projects = configDir.resolve("projects");
    this.processes = new Processes(configDir.resolve("sessions"));
  }

  @Override
  protected Follower follower(String id) {
    return new ClaudeFollower(id);
  }

  @Override
  protected List<SessionInfo> findAll() throws IOException {
    Map<String, Stamp> files = new HashMap<>();
    for (Path project : Folders.list(projects)) {
      for (Path file : Folders.listIfReadable(project)) {
        if (Folders.name(file).endsWith(SUFFIX) && isSessionId(idOf(file))) {
          files.merge(idOf(file), Stamp.of(file), ClaudeSource::newer);
        }
      }
    }
    overviews.retain(files.values().stream().map(Stamp::path).toList());
    Map<String, Processes.Activity> activities = processes.find(files::containsKey, new Watch());
    return files.values().parallelStream()
        .filter(Stamp::isFile)
        .map(
            file ->
                info(
                    file,
                    overviews.get(file).orElse(Overview.UNKNOWN),
                    activities.get(idOf(file.path()))))
        .toList();
  }

  private static SessionInfo info(
      Stamp file, Overview overview, Processes.@Nullable Activity activity) {
    return overview.info(
        new SessionKey(NAME, idOf(file.path())), activity == null ? null : activity.busy(), file);
  }

  private static Overview skim(Stamp file) throws IOException {
    ClaudeConversation conversation = ClaudeConversation.ofSession(UnaryOperator.identity());
    conversation.skim(file);
    Stamp title = Stamp.of(folderOf(file.path()).resolve("custom-title.json"));
    return conversation.hasCustomTitle() || !title.isFile()
        ? conversation.overview()
        : conversation.overview().titled(Records.text(Records.document(title), "customTitle"));
  }

  private static boolean isSessionId(String id) {
    return ID.matcher(id).matches() && !SubAgents.isSubAgent(id);
  }

  private static String idOf(Path file) {
    String name = Folders.name(file);
    return name.substring(0, name.length() - SUFFIX.length());
  }

  /** Holds what belongs to a session besides its transcript. */
  private static Path folderOf(Path file) {
    return file.resolveSibling(idOf(file));
  }

  /** A project that was moved may leave a copy of its sessions behind. */
  private static Stamp newer(Stamp one, Stamp other) {
    return one.modified().compareTo(other.modified()) >= 0 ? one : other;
  }

  private final class ClaudeFollower implements Follower {
    private final FollowedFile<ClaudeConversation> file = follow();
    private final String id;
    private final SubAgents subAgents;
    private @Nullable Path path;

    ClaudeFollower(String id) {
      this.id = id;
      this.subAgents = new SubAgents(id);
    }

    @Override
    public FollowedFile<?> file() {
      return file;
    }

    @Override
    public Session look(Watch watch) throws IOException {
      Stamp stamp = watch.add(locate());
      SavedOutputs saved = new SavedOutputs(folderOf(stamp.path()), limits.lineBytes());
      ClaudeConversation conversation =
          file.catchUp(stamp, () -> ClaudeConversation.ofSession(saved::whole));
      Processes.Activity activity = processes.find(id::equals, watch).get(id);
      // Sub-agents end with the process that started them.
      long since = activity == null ? 0 : activity.liveSince().orElse(Long.MAX_VALUE);
      Path project = requireNonNull(stamp.path().getParent());
      Overview overview = conversation.overview();
      return new Session(
          info(stamp, overview, activity),
          conversation.transcript(),
          subAgents.running(conversation.delegations(), project, since, watch),
          /* epoch= */ null,
          overview.localWorkspace());
    }

    private Stamp locate() throws IOException {
      Stamp known = path == null ? null : Stamp.of(path);
      if (known != null && known.exists()) {
        return known;
      }
      Stamp found =
          (isSessionId(id) ? Folders.list(projects) : List.<Path>of())
              .stream()
                  .map(project -> Stamp.of(project.resolve(id + SUFFIX)))
                  .filter(Stamp::exists)
                  .reduce(ClaudeSource::newer)
                  .orElseThrow(ClaudeSource.this::notFound);
      path = found.path();
      return found;
    }
  }
}
