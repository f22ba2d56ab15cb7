package dev.sidechat.answer.tools;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The folder that an agent works in, and which of its files a model may read. */
final class Workspace {
  /** What a copy or a variant of a file has after its name. */
  private static final Pattern COPY_SUFFIX =
      Pattern.compile(
          "(?i)(?:~|\\.(?:bak|backup|old|orig|save|local|dev|development|prod|production|staging|test|\\d+)){1,4}$");

  private static final Pattern KEY_FILE =
      Pattern.compile(
          "(?i).*\\.(?:pem|key|p8|p12|pfx|pkcs12|jks|keystore|keytab|kdbx|ppk|gpg|asc|ovpn|env|tfvars"
              + "|tfstate(?:\\.backup)?|tfvars\\.json)"
              + "|id_(?:rsa|dsa|ecdsa|ed25519).*|.*_(?:rsa|dsa|ecdsa|ed25519)|_netrc|htpasswd|kubeconfig"
              + "|client_secret.*\\.json|auth\\.json");

  /** Source code and documents may be about credentials. Data that is named for them holds them. */
  private static final Pattern DATA_FILE =
      Pattern.compile("(?i)[^.]*|.*\\.(?:json|ya?ml|toml|ini|txt|xml|csv|properties|conf|cfg)");

  private static final Pattern NAMED_FOR_CREDENTIALS =
      Pattern.compile(
          "(?i)(?:^|/)(?:secrets?|credentials?)/"
              + "|(?<![a-z])(?:credential|secret|token|pgpass|pass(?:wor)?d|service[-_]?account(?:key)?"
              + "|(?:api|access|private)[-_]?key)s?(?![a-z])[^/]*$");

  /** Why a file may not be read; the model is told. */
  static final class Refusal extends Exception {
    Refusal(String reason) {
      super(reason);
    }
  }

  private final Path named;
  private final Path root;
  private final Path home;

  private Workspace(Path named, Path root, Path home) {
    this.named = named;
    this.root = root;
    this.home = home;
  }

  /** Null if the folder is gone, or is so wide that it holds {@code home}, as the root does. */
  static @Nullable Workspace at(Path folder, Path home) {
    try {
      Path root = folder.toRealPath();
      Path realHome = Files.exists(home) ? home.toRealPath() : home;
      return !folder.isAbsolute() || root.getParent() == null || realHome.startsWith(root)
          ? null
          : new Workspace(folder.normalize(), root, home);
    } catch (IOException gone) {
      return null;
    }
  }

  /** The real path of a file that may be read. Both its given name and its real one must pass. */
  Path admit(String path) throws Refusal, IOException {
    Path given = named.resolve(path).normalize();
    Path asked = given.startsWith(named) ? root.resolve(named.relativize(given)) : given;
    check(asked);
    Path real = asked.toRealPath();
    check(real);
    if (!Files.isRegularFile(real, LinkOption.NOFOLLOW_LINKS)) {
      throw new Refusal("it is not a regular file.");
    }
    return real;
  }

  private void check(Path file) throws Refusal, IOException {
    if (!file.startsWith(root)) {
      throw new Refusal("it is outside the workspace.");
    }
    for (Path part : root.relativize(file)) {
      if (part.toString().startsWith(".")) {
        throw new Refusal("dot-files and dot-folders are private.");
      }
    }
    String name = COPY_SUFFIX.matcher(file.getFileName().toString()).replaceFirst("");
    if (KEY_FILE.matcher(name).matches()
        || (DATA_FILE.matcher(name).matches()
            && NAMED_FOR_CREDENTIALS.matcher(root.relativize(file).toString()).find())) {
      throw new Refusal("files of that name hold keys.");
    }
    if (GitIgnore.covers(root, file, home)) {
      throw new Refusal("git ignores it, so it may be private.");
    }
  }
}
