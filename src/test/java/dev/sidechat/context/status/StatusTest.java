package dev.sidechat.context.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.context.Desk;
import dev.sidechat.context.status.StatusReport.Entry;
import dev.sidechat.session.Role;
import dev.sidechat.session.SubAgent;
import dev.sidechat.testing.Loop;
import dev.sidechat.text.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusTest {
  private static final Loop LOOP = new Loop();
  private final Desk desk = new Desk(LOOP, Desk.BUDGET);

  @AfterAll
  static void close() {
    LOOP.close();
  }

  @Test
  void isServedInTheAgreedShape() {
    desk.user("Fix it.");
    desk.call("update_plan", "{'plan':[{'step':'Patch','status':'in_progress'}]}");
    JsonNode json = Json.MAPPER.valueToTree(desk.status());
    assertThat(json.fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder(
            "session",
            "total",
            "summary",
            "task",
            "request",
            "latest",
            "pending",
            "files",
            "plan",
            "subAgents",
            "lastWriteAt",
            "idleMs");
    assertThat(json.at("/plan").toString())
        .isEqualTo(
            "{\"ref\":2,\"messageId\":\"m2\",\"items\":[{\"text\":\"Patch\",\"status\":\"in_progress\"}]}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          MultiEdit          | {'edits':[],'file_path':'/w/a.ts'}                         | /w/a.ts
          NotebookEdit       | {'notebook_path':'n.ipynb'}                                | n.ipynb
          write              | {'content':'*** Add File: no','path':'b.md'}               | b.md
          fs.create_file     | {'filename':'c.go'}                                        | c.go
          Edit               | src/d.py: replaced a with b                                | src/d.py
          shell              | {'cmd':'apply_patch *** Begin Patch\\n*** Add File: e f.js\\n+1'} | e f.js
          Read               | {'file_path':'g.c'}                                        |
          write_stdin        | {'path':'h.c'}                                             |
          str_replace_editor | {'command':'view','path':'i.c'}                            |
          """)
  void tellsWhichCallsEditWhichFile(String tool, String input, String path) {
    desk.call(tool, input);
    assertThat(desk.status().files())
        .extracting(StatusReport.File::path)
        .isEqualTo(path == null ? List.of() : List.of(path));
  }

  @Test
  void listsEditedFilesNewestFirstWithoutThoseWhoseEditFailed() {
    desk.call(
        "apply_patch",
        "*** Begin Patch\r\n*** Update File: a.c\r\n@@\r\n*** Delete File: b.c\r\n*** End Patch");
    desk.result("ok");
    desk.call("Edit", "{'file_path':'b.c'}");
    desk.result("ok");
    desk.call("Edit", "{'file_path':'c.c'}");
    assertThat(desk.status().files()).hasSize(3);
    desk.error("String not found");
    assertThat(desk.status().files())
        .extracting("path", "ref")
        .containsExactly(tuple("b.c", 3), tuple("a.c", 1));
  }

  @Test
  void pairsResultsByIdOrElseInOrder() {
    desk.add(Role.TOOL_CALL, "slow", "Bash", "a", false);
    desk.add(Role.TOOL_CALL, "quick", "Bash", "b", false);
    desk.add(Role.TOOL_RESULT, "done", "Bash", "b", false);
    assertThat(desk.status().pending()).extracting(Entry::text).containsExactly("slow");
    desk.user("Next.");
    desk.call("Bash", "first");
    desk.call("Bash", "second");
    desk.result("done");
    assertThat(desk.status().pending()).extracting(Entry::text).containsExactly("second");
  }

  @Test
  void aCallStaysPendingWhileARequestIsQueuedButNotOnceItIsTakenUp() {
    desk.call("Bash", "{'command':'sleep 60'}");
    desk.user("Also add a test.");
    assertThat(desk.status().summary()).isEqualTo("Waiting for Bash: sleep 60.");
    desk.agent("Adding it.");
    assertThat(desk.status().pending()).isEmpty();
  }

  @Test
  void neverTakesSilenceForWork() {
    desk.running = true;
    desk.user("Go.");
    assertThat(desk.status().summary()).isEqualTo("Working on the latest request.");
    desk.clock.advance(Duration.ofMinutes(6));
    assertThat(desk.status().summary())
        .isEqualTo("No reply yet to the latest request. Last wrote 6 min ago.");
    desk.subAgents = List.of(new SubAgent("Find callers", List.of(), desk.clock.millis()));
    assertThat(desk.status().summary()).isEqualTo("A sub-agent is at work: Find callers.");
  }

  @Test
  void replaysTasksByTheNumbersThatTheyWereGiven() {
    for (String subject : List.of("Design", "Build", "Ship")) {
      int ref = desk.call("TaskCreate", "{'subject':'" + subject + "','description':'More'}");
      desk.result("Task #" + (ref + 10) + " created");
    }
    desk.call("TaskUpdate", "{'taskId':'11','status':'completed'}");
    desk.call("TaskUpdate", "{'taskId':13,'status':'in_progress','subject':'Build it'}");
    desk.call("TaskUpdate", "{'taskId':'15','status':'deleted'}");
    assertThat(desk.status().plan().items())
        .containsExactly(
            new Plan.Item("Design", Plan.State.COMPLETED),
            new Plan.Item("Build it", Plan.State.IN_PROGRESS));
  }

  @Test
  void aLongErrorIsGivenByItsCauseWithoutCredentials() {
    desk.error(
        "ok\n".repeat(900)
            + "Error: cannot reach postgres://app:s3cr3t@db\n"
            + "at x\n".repeat(900));
    assertThat(desk.status().lastError().text())
        .startsWith("Error: cannot reach postgres://app:[redacted]@db")
        .endsWith("…")
        .hasSizeLessThan(700);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ERROR:root:retrying, as planned       | AssertionError: 15 != 5
          --- PASS: TestPanicRecovery (0.00s)   | '    cart_test.go:31: got 5\\n--- FAIL: TestTotal'
          [INFO] Running GlobalExceptionHandler | [ERROR] CartTest.total:31 expected: <15> but was: <5>
          compiling error_codes.c               | cart.c:3:1: error: unknown type
          """)
  void theCauseIsTheLineThatFailedAndNotOneThatSoundsLikeIt(String decoy, String cause) {
    String lines = cause.translateEscapes();
    desk.error(decoy + "\n" + "ok\n".repeat(400) + lines + "\nok".repeat(400));
    assertThat(desk.status().lastError().text()).startsWith(lines.strip());
  }

  @Test
  void anExitCodeIsNotTheLastWordOnFailure() {
    desk.call("Bash", "{'command':'pytest 2>&1 | tail -3'}");
    int piped = desk.result("1 failed, 40 passed");
    desk.call("Bash", "{'command':'pytest -k cart 2>&1 | tail -3'}");
    desk.result("0 failed, 3 passed");
    desk.call("Bash", "{'command':'grep -r TODO src'}");
    desk.error("Exit code 1\n");
    assertThat(desk.status().lastError().ref()).isEqualTo(piped);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '^',
      textBlock =
          """
          sed -i 's/a.b/c; d/' a.py lib/b.py && ls c.py                      # a.py lib/b.py
          cat > a.py <<'EOF'\\necho x > no.py\\nEOF\\ncat <<END >> b.py\\nEND # a.py b.py
          echo 1 >> a.txt; make | tee b.txt                                  # a.txt b.txt
          echo hi > /tmp/a.txt; cat a.py > /dev/null; make | tee build.log   #
          """)
  void tellsWhichFilesAShellCommandWrites(String command, String paths) {
    desk.add(
        Role.TOOL_CALL,
        Json.write(Map.of("command", command.translateEscapes())),
        "Bash",
        null,
        false);
    assertThat(desk.status().files())
        .extracting(StatusReport.File::path)
        .isEqualTo(paths == null ? List.of() : List.of(paths.split(" ")));
  }

  @Test
  void aFileIsWrittenAlsoIfTheCommandAfterItFails() {
    desk.call("Bash", "{'command':'cat > a.py <<E\\nx\\nE\\npython a.py'}");
    desk.error("Exit code 1\nNameError: x");
    assertThat(desk.status().files()).hasSize(1);
  }

  @Test
  void keepingUpWithASessionGivesWhatReadingItAfreshDoes() {
    Random random = new Random(3);
    for (int step = 0; step < 1500; step++) {
      String id = random.nextBoolean() ? null : "c" + random.nextInt(4);
      switch (random.nextInt(9)) {
        case 0 -> desk.user("Request " + step);
        case 1 -> desk.agent("Reply " + step);
        case 2, 3 ->
            desk.add(
                Role.TOOL_CALL, "{\"path\":\"f" + random.nextInt(5) + "\"}", "edit", id, false);
        case 4 ->
            desk.add(Role.TOOL_CALL, "{\"subject\":\"t" + step + "\"}", "TaskCreate", id, false);
        case 5 -> desk.log.truncate(Math.max(0, desk.log.size() - random.nextInt(12)));
        default -> desk.add(Role.TOOL_RESULT, "#" + step, null, id, random.nextBoolean());
      }
      Desk fresh = new Desk(LOOP, Desk.BUDGET);
      fresh.log.become(desk.log.snapshot());
      assertThat(desk.status()).as("step %d", step).isEqualTo(fresh.status());
    }
  }
}
