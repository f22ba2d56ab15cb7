package dev.sidechat.answer.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jgit.ignore.FastIgnoreRule;

/**
 * Applies git's ignore rules without running git, which a repository's settings could make run
 * other programs. In rising precedence they are the user's own, {@code .git/info/exclude}, and each
 * {@code .gitignore} from the repository's root down to the file.
 */
final class GitIgnore {
  private static final int MAX_RULES_BYTES = 1 << 20;

  private static final int MAX_INCLUDE_DEPTH = 3;

  /** {@code core.excludesFile}, or the path of an included file of settings. */
  private static final Pattern PATH_SETTING =
      Pattern.compile("(?im)^[ \\t]*(excludesfile|path) *= *\"?(~/)?([^\"#;\\r\\n\\x00]+)");

  /** A rule, and the folder that it is relative to. */
  private record Rule(Path base, FastIgnoreRule pattern) {}

  private final List<Rule> rules = new ArrayList<>();

  private GitIgnore() {}

  /** Whether the file, which lies in the workspace, or a folder above it is ignored. */
  static boolean covers(Path workspace, Path file, Path home) throws IOException {
    GitIgnore ignore = new GitIgnore();
    Path at = topOf(workspace);
    ignore.load(at, home.resolve(".config/git/ignore"));
    for (Path config :
        List.of(
            home.resolve(".config/git/config"),
            home.resolve(".gitconfig"),
            gitFolder(at).resolve("config"))) {
      ignore.loadNamedIn(config, at, home, 0);
    }
    for (Path part : at.relativize(file)) {
      ignore.load(at, gitFolder(at).resolve("info/exclude"));
      ignore.load(at, at.resolve(".gitignore"));
      at = at.resolve(part);
      // As in git, nothing below an ignored folder can be included again.
      if (ignore.matches(at, !at.equals(file))) {
        return true;
      }
    }
    return false;
  }

  /** Every excludes file counts, also one that git would override or include only elsewhere. */
  private void loadNamedIn(Path config, Path top, Path home, int depth) throws IOException {
    for (Matcher setting = PATH_SETTING.matcher(read(config)); setting.find(); ) {
      String path = setting.group(3).strip();
      boolean inHome = setting.group(2) != null;
      if (!setting.group(1).equalsIgnoreCase("path")) {
        load(top, (inHome ? home : top).resolve(path));
      } else if (depth < MAX_INCLUDE_DEPTH) {
        loadNamedIn(
            inHome ? home.resolve(path) : config.resolveSibling(path), top, home, depth + 1);
      }
    }
  }

  private static Path topOf(Path workspace) {
    for (Path folder = workspace; folder != null; folder = folder.getParent()) {
      if (Files.exists(folder.resolve(".git"))) {
        return folder;
      }
    }
    return workspace;
  }

  /** In a linked worktree or a submodule, {@code .git} is a file that names the real folder. */
  private static Path gitFolder(Path top) throws IOException {
    Path git = top.resolve(".git");
    Path linked =
        Files.isRegularFile(git) ? top.resolve(read(git).replace("gitdir:", "").strip()) : git;
    return linked.resolve(read(linked.resolve("commondir")).strip());
  }

  private void load(Path base, Path file) throws IOException {
    for (String line : read(file).lines().toList()) {
      if (!line.isBlank() && !line.startsWith("#")) {
        rules.add(new Rule(base, new FastIgnoreRule(line)));
      }
    }
  }

  private boolean matches(Path path, boolean folder) {
    for (int i = rules.size() - 1; i >= 0; i--) {
      Rule rule = rules.get(i);
      String relative = rule.base().relativize(path).toString().replace(File.separatorChar, '/');
      if (rule.pattern().isMatch(relative, folder, /* pathMatch= */ true)) {
        return rule.pattern().getResult();
      }
    }
    return false;
  }

  /** Empty if there is no such file. */
  private static String read(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return "";
    }
    if (Files.size(file) > MAX_RULES_BYTES) {
      throw new IOException("Too many ignore rules");
    }
    return new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "");
  }
}
