package dev.sidechat.answer.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidechat.context.Briefing;
import dev.sidechat.context.Citation;
import dev.sidechat.context.Desk;
import dev.sidechat.context.Quoting;
import dev.sidechat.model.Tool;
import dev.sidechat.testing.Loop;
import dev.sidechat.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ToolsTest {
  private static final Loop LOOP = new Loop();
  private final Desk desk = new Desk(LOOP, Desk.BUDGET);
  @TempDir Path repository;
  private Path workspace;
  private Briefing briefing;

  @AfterAll
  static void close() {
    LOOP.close();
  }

  @BeforeEach
  void makeWorkspace() throws IOException {
    workspace = Files.createDirectory(repository.resolve("app"));
    desk.workspace = workspace;
    write("../.git/info/exclude", "scratch.txt\n");
    write("../.gitignore", "\uFEFF*.log\r\n\r\n# notes.txt\r\n/app/dist/\r\n");
    write("src/.gitignore", "local.*\n!keep.log\n");
    write("dist/.gitignore", "!bundle.js\n");
  }

  @Test
  void filesAreOfferedOnlyToTheOwnerOfALocalWorkspace() {
    assertThat(names(true)).containsExactly("search_session", "read_messages", "read_file");
    assertThat(names(false)).containsExactly("search_session", "read_messages");
    for (Path folder : Arrays.asList(null, workspace.getRoot(), workspace.resolve("gone"))) {
      desk.workspace = folder;
      assertThat(names(true)).doesNotContain("read_file");
    }
  }

  @Test
  void theHomeFolderIsNoWorkspaceUnderAnyName() throws IOException {
    assertThat(Workspace.at(workspace, workspace)).isNull();
    assertThat(Workspace.at(repository, workspace)).isNull();
    assertThat(
            Workspace.at(
                Files.createSymbolicLink(repository.resolve("alias"), workspace), workspace))
        .isNull();
    assertThat(Workspace.at(workspace, repository)).isNotNull();
  }

  @Test
  void whatASearchShowsIsRedactedAndMayBeCited() {
    desk.work(20);
    int ref = desk.result("lemur password=hunter22");
    desk.work(20);
    assertThat(run("search_session", Map.of("query", "lemurs")))
        .contains("[#" + ref + "]", "lemur password=[redacted]");
    assertThat(briefing.citations("[#" + ref + "] [#3]"))
        .extracting(Citation::ref)
        .containsExactly(ref);
    assertThat(run("search_session", Map.of("query", "yeti"))).startsWith("Nothing matches");
    assertThat(run("search_session", Map.of())).contains("\"query\"");
  }

  @Test
  void readingMessagesIsBoundedAndSaysHowToGoOn() {
    desk.work(20);
    assertThat(run("read_messages", Map.of("from", "#2", "to", 3)))
        .contains("[#2]", "[#3]")
        .doesNotContain("[#4]");
    assertThat(run("read_messages", Map.of("from", 0, "to", 9999)))
        .contains("[#1]", "Go on from")
        .hasSizeLessThan(13_000);
    assertThat(run("read_messages", Map.of("from", 5, "to", 2))).contains("from 1 to 160");
  }

  @Test
  void aLongMessageCanBeReadToItsEnd() {
    int ref =
        desk.result(
            IntStream.range(0, 5000)
                .mapToObj(n -> "row " + n + " 🙂\n")
                .collect(Collectors.joining()));
    Set<String> lines = new HashSet<>();
    for (String offset = "0"; offset != null; ) {
      String page = run("read_messages", Map.of("from", ref, "to", ref, "offset", offset));
      page.replace(Quoting.CUT, "")
          .lines()
          .filter(line -> line.startsWith("row "))
          .forEach(lines::add);
      Matcher next = Pattern.compile("offset (\\d+)").matcher(page);
      offset = next.find() ? next.group(1) : null;
    }
    assertThat(lines).hasSize(5000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "notes.txt",
        "src/keep.log",
        "local.md",
        "src/secrets.py",
        "tokenizer.json",
        "password-reset.md",
        "src/dist/a.js",
        "src/../a b.md"
      })
  void readsAFileNumberedAndRedacted(String path) throws IOException {
    Path file = write(path, "\uFEFFfirst\r\n  API_TOKEN=abcdefgh12\r\n");
    for (String name : List.of(path, file.toString())) {
      assertThat(run("read_file", Map.of("path", name)))
          .contains("1\tfirst\n2\t  API_TOKEN=[redacted]\n");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../outside.txt",
        "../app2/a.txt",
        ".env",
        "src/.aws/config",
        "tls/Server.KEY",
        "id_ed25519",
        "prod.env",
        "tls/server.pem.bak",
        "app.env.local",
        "credentials.json",
        "credentials-prod.json",
        "client_secretProd.json",
        "secrets/postgres",
        "secrets.prod.yaml",
        "token.txt",
        "api_key",
        "admin_accessKeys.csv",
        "debug.log",
        "scratch.txt",
        "src/deep/local.yml",
        "dist/bundle.js"
      })
  void refusesWhatIsPrivateAlsoThroughALink(String path) throws IOException {
    Files.createSymbolicLink(workspace.resolve("link.txt"), write(path, "private words"));
    for (String name : List.of(path, "link.txt", workspace.resolve(path).toString())) {
      assertThat(run("read_file", Map.of("path", name)))
          .startsWith("Refused")
          .doesNotContain("private words");
    }
  }

  @Test
  void aLinkedWorktreeObeysItsRepositorysExcludeFile() throws IOException {
    write("../.git/worktrees/side/commondir", "../..\n");
    write("../side/.git", "gitdir: ../.git/worktrees/side\n");
    desk.workspace = write("../side/scratch.txt", "private words").getParent();
    assertThat(run("read_file", Map.of("path", "scratch.txt")))
        .startsWith("Refused: git ignores it");
  }

  @Test
  void theUsersOwnIgnoreFileCounts(@TempDir Path home) throws IOException {
    Files.writeString(home.resolve(".gitconfig"), "[include]\n\tpath = more\n");
    Files.writeString(home.resolve("more"), "[core]\n\texcludesFile = ~/ignored\n");
    Files.writeString(home.resolve("ignored"), "diary.md\n");
    assertThatThrownBy(() -> Workspace.at(workspace, home).admit("diary.md"))
        .hasMessageContaining("git ignores it");
  }

  @Test
  void aLongFileComesInPages() throws IOException {
    write("long.txt", "some words\n".repeat(5000));
    assertThat(run("read_file", Map.of("path", "long.txt")))
        .contains("Go on with offset")
        .hasSizeLessThan(13_000);
    assertThat(run("read_file", Map.of("path", "long.txt", "offset", 5000)))
        .isEqualTo("<session_file>\n5000\tsome words\n</session_file>");
    assertThat(run("read_file", Map.of("path", "long.txt", "offset", 5001)))
        .contains("has 5000 lines");
  }

  @Test
  void whatIsNoTextFileGetsAnExplanation() throws IOException {
    write("image.png", "PNG\0");
    assertThat(run("read_file", Map.of("path", "image.png"))).contains("not a UTF-8 text file");
    assertThat(run("read_file", Map.of("path", "src"))).contains("not a regular file");
    assertThat(run("read_file", Map.of("path", "."))).contains("not a regular file");
    assertThat(run("read_file", Map.of("path", "none.txt"))).contains("no such file");
    assertThat(run("read_file", Map.of("path", "a\0b"))).contains("no such file");
  }

  private Path write(String path, String text) throws IOException {
    Path file = workspace.resolve(path).normalize();
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private List<Tool> offer(boolean owner) {
    briefing = desk.brief(Desk.asking("Hm?"));
    return Tools.offer(LOOP.vertx, briefing, desk.session(), owner);
  }

  private List<String> names(boolean owner) {
    return offer(owner).stream().map(Tool::name).toList();
  }

  private String run(String name, Map<String, ?> arguments) {
    Tool tool =
        offer(true).stream().filter(each -> each.name().equals(name)).findFirst().orElseThrow();
    return LOOP.await(() -> tool.run(Json.MAPPER.valueToTree(arguments)));
  }
}
