package dev.sidechat.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.testing.Launched;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * When the launcher builds, in a checkout whose tools are scripts: Maven copies pom.xml to the jar,
 * and Java prints the jar.
 */
class LauncherBuildTest {
  private static final String NOTE_EVENT =
      "{\"session_id\":\"s\",\"hook_event_name\":\"UserPromptSubmit\",\"prompt\":\"/note x\"}";

  @TempDir Path home;
  private Path checkout;

  @BeforeEach
  void makeCheckout() throws IOException {
    checkout = home.resolve("my checkout");
    try (Stream<Path> scripts = Files.list(Launched.LAUNCHER.resolveSibling(""))) {
      for (Path script : scripts.filter(Files::isRegularFile).toList()) {
        program(checkout.resolve("bin").resolve(script.getFileName()), Files.readString(script));
      }
    }
    tool("mvn", "! grep -q broken pom.xml && cp pom.xml target/sidechat.jar");
    tool("java", "while [ $# -gt 1 ] && [ \"$1\" != -jar ]; do shift; done; cat \"$2\"");
    for (String unused : new String[] {"javac", "node", "npm"}) {
      tool(unused, "");
    }
    Files.createSymbolicLink(home.resolve("link"), Path.of("my checkout/bin/sidechat"));
    Files.writeString(checkout.resolve("pom.xml"), "first");
  }

  @Test
  void buildsOnceForEachChange() throws Exception {
    assertThat(run("--version", "").err()).contains("Building");
    assertThat(run("--version", "").err()).isEmpty();
    change("second");
    assertThat(run("--version", "").out()).isEqualTo("second");
  }

  @Test
  void buildsOnceFromASourceDatedInTheFuture() throws Exception {
    date(checkout.resolve("pom.xml"), Duration.ofDays(400));
    assertThat(run("--version", "").out()).isEqualTo("first");
    assertThat(run("--version", "").err()).isEmpty();
  }

  @Test
  void aFailedBuildLeavesTheLastOneForTheHook() throws Exception {
    run("--version", "");
    change("broken");
    Launched failed = run("--version", "");
    assertThat(failed.exitCode()).isOne();
    assertThat(failed.err()).contains("The build failed");
    assertThat(run("hook", NOTE_EVENT).out()).isEqualTo("first");
    assertThat(run("--version", "").exitCode()).isOne();
  }

  @Test
  void withNoBuildTheHookNeitherBuildsNorFails() throws Exception {
    Launched hook = run("hook", NOTE_EVENT);
    assertThat(hook.exitCode()).isZero();
    assertThat(hook.out()).isEmpty();
    assertThat(checkout.resolve("target")).doesNotExist();
  }

  private Launched run(String argument, String input) throws Exception {
    Map<String, String> env =
        Map.of("JAVA_HOME", home.toString(), "PATH", home.resolve("bin") + ":/usr/bin:/bin");
    return Launched.run(
        home,
        Launched.command(home, env).command(home.resolve("link").toString(), argument),
        input);
  }

  private void change(String source) throws IOException {
    date(checkout.resolve("target/sidechat.jar"), Duration.ofMinutes(-1));
    Files.writeString(checkout.resolve("pom.xml"), source);
  }

  private static void date(Path file, Duration fromNow) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().plus(fromNow)));
  }

  private void tool(String name, String body) throws IOException {
    program(home.resolve("bin").resolve(name), "#!/bin/sh\n" + body + "\n");
  }

  private static void program(Path file, String text) throws IOException {
    Files.createDirectories(file.resolveSibling(""));
    Files.writeString(file, text);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
