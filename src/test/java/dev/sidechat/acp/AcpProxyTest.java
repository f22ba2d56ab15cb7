package dev.sidechat.acp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sidechat.acp.Stage.Call;
import dev.sidechat.command.BtwMode;
import dev.sidechat.command.Commands;
import dev.sidechat.jsonrpc.RpcError;
import dev.sidechat.machine.PrivateFiles;
import dev.sidechat.notes.Note;
import dev.sidechat.notes.NoteFiles;
import dev.sidechat.session.SessionKey;
import dev.sidechat.text.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AcpProxyTest {
  private static final String SPEAKS =
      "{'sessionUpdate':'agent_message_chunk','content':{'type':'text','text':'On it.'}}";

  @TempDir Path home;
  private Stage stage;

  @BeforeEach
  void openSession() throws Exception {
    start(BtwMode.ASK, 1);
  }

  @AfterEach
  void close() throws IOException {
    stage.close();
  }

  @Test
  void relaysWhatItDoesNotKnowByteForByte() throws Exception {
    List<byte[]> lines =
        List.of(
            "{ \"method\":\"_x/prompt\", \"id\":1.50, \"params\":{\"prompt\":\"\\u00e9\"} }\r\n"
                .getBytes(UTF_8),
            "not JSON: \"available_commands_update\" \"prompt\"\n".getBytes(UTF_8),
            "{\"id\":2,\"method\":\"session/prompt\",\"params\":{\"prompt\":7}}\n".getBytes(UTF_8),
            new byte[] {(byte) 0xff, 0, '\n'},
            new byte[] {'\n'});
    for (byte[] line : lines) {
      stage.editor.write(line);
      assertThat(stage.agent.line()).isEqualTo(line);
    }
    update("{'sessionUpdate':'available_commands_update','availableCommands':[{'name':'a'}]}");
    for (byte[] line : lines) {
      stage.agent.write(line);
      assertThat(stage.editor.line()).isEqualTo(line);
    }
    assertThat(stage.endAgent(7)).isEqualTo(7);
  }

  @Test
  void addsOurCommandsToEachList() throws Exception {
    for (int round = 0; round < 2; round++) {
      JsonNode frame =
          update(
              "{'sessionUpdate':'available_commands_update','availableCommands':[{'name':'help'},{'name':'note'}]}");
      assertThat(frame.findValuesAsText("name")).containsExactly("help", "btw", "side", "note");
    }
  }

  @Test
  void offersOurCommandsWhenTheAgentListsNone() throws Exception {
    assertThat(Json.MAPPER.readTree(stage.editor.line()).findValuesAsText("name"))
        .containsExactly("btw", "side", "note");
  }

  @Test
  void streamsASideAnswerThatTheAgentNeverSees() throws Exception {
    stage.editor.send(
        "{'id':'q','method':'session/prompt','params':{'sessionId':'s1','prompt':[{'type':'text','text':'/btw what is '},"
            + "{'type':'resource','resource':{'uri':'file:///a','text':'int a;'}}]}}");
    Call ask = stage.called("btw.ask");
    assertThat(ask.params().path("question").asText()).isEqualTo("what is file:///a");
    assertThat(ask.params().at("/selection/text").asText()).isEqualTo("int a;");

    delta(ask, "A ");
    assertThat(text(stage.editor.next())).isEqualTo(Commands.SIDE_LABEL + "\n\nA ");
    ask.result().complete(Json.MAPPER.createObjectNode().put("answer", "A number."));
    assertThat(reply("end_turn")).isEqualTo("number.");
    assertThat(turn("next")).containsExactly("next");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{'type':'resource_link','uri':'file:///a'},{'type':'text','text':'/btw why?'} | file:///a why?",
        "{'type':'text','text':'/btw'},{'type':'text','text':'why?'} | why?",
        "{'type':'text','text':' '},{'type':'text','text':'/btw why?'} | why?"
      })
  void findsACommandHoweverTheEditorSplitsThePrompt(String blocks, String question)
      throws Exception {
    stage.editor.send(
        "{'id':9,'method':'session/prompt','params':{'sessionId':'s1','prompt':[" + blocks + "]}}");
    assertThat(stage.called("btw.ask").params().path("question").asText()).isEqualTo(question);
  }

  @Test
  void aQuestionWithAnUnusableImageIsRefusedRatherThanLeftOpen() throws Exception {
    stage.editor.send(
        "{'id':9,'method':'session/prompt','params':{'sessionId':'s1','prompt':[{'type':'text','text':'/btw this?'},"
            + "{'type':'image','mimeType':'image/bmp','data':'aGk='}]}}");
    assertThat(reply("end_turn")).contains("image/png");
  }

  @Test
  void answersInOnePieceDuringATurnAndSeesItsLatestWords() throws Exception {
    prompt(10, "work");
    stage.agent.next();
    update("{'sessionUpdate':'agent_message_chunk','content':{'type':'text','text':'halfway'}}");
    prompt(11, "/side where?");
    Call ask = stage.called("btw.ask");
    assertThat(stage.calls.toString()).containsSubsequence("halfway", "btw.ask");

    delta(ask, "Half");
    ask.result().complete(Json.MAPPER.createObjectNode().put("answer", "Half done."));
    assertThat(text(stage.editor.next())).contains(Commands.SIDE_LABEL + "\n\nHalf done.");
    assertThat(stage.editor.next().path("id").asInt()).isEqualTo(11);
  }

  @Test
  void cancelStopsASideQuestion() throws Exception {
    prompt(10, "/btw slow?");
    Call ask = stage.called("btw.ask");
    stage.editor.send("{'method':'session/cancel','params':{'sessionId':'s1'}}");

    assertThat(reply("cancelled")).isEmpty();
    assertThat(stage.called("btw.cancel").params().get("exchangeId"))
        .isEqualTo(ask.params().get("exchangeId"));
  }

  @Test
  void aPushedSessionGetsAllNotesBeforeEachPromptButNotBeforeACommand() throws Exception {
    stage.close();
    start(BtwMode.NOTE, 1);
    assertThat(command("/btw verbose names")).isEqualTo("Noted: verbose names");
    assertThat(turn("/compact")).containsExactly("/compact");
    assertThat(turn("one").toString()).containsSubsequence("verbose names", "one");
    assertThat(turn("/usr/bin is gone").toString()).contains("verbose names");

    assertThat(command("/btw list")).contains("1. verbose names (delivered");
    command("/btw clear");
    assertThat(turn("two")).containsExactly("two");
  }

  @Test
  void movesToTheAgentsOwnKeyAndThenDeliversOnceUntilACompaction() throws Exception {
    command("/note early");
    String block = turn("one").get(0);
    stage.called("sessions.put");
    writeTranscript();

    assertThat(turn("two")).containsExactly("two");
    assertThat(stage.called("sessions.delete").params().path("sessionKey").asText())
        .isEqualTo("push:acp-s1");
    assertThat(new NoteFiles(home.resolve("state")).read(SessionKey.parse("claude:s1")).result())
        .singleElement()
        .matches(note -> note.text().equals("early") && !note.pending());

    turn(
        "/compact",
        "{'sessionUpdate':'tool_call','toolCallId':'c','kind':'think','title':'Compact conversation'}");
    assertThat(turn("three")).containsExactly(block, "three");

    new NoteFiles(home.resolve("state"))
        .update(SessionKey.parse("push:acp-s1"), none -> List.of(new Note("n", "late", 0, null)));
    assertThat(turn("four").get(0)).contains("late").doesNotContain("early");
  }

  @Test
  void notesOfAPromptThatWasRefusedGoWithTheNext() throws Exception {
    PrivateFiles.write(
        home.resolve(".codex/sessions/2030/01/02/rollout-2030-01-02T00-00-00-s1.jsonl"), "");
    command("/note keep me");
    prompt(10, "one");
    stage.agent.next();
    stage.agent.send("{'id':10,'error':{'code':-32000,'message':'Log in first'}}");
    stage.editor.next();

    assertThat(turn("again").get(0)).contains("keep me");
    assertThat(turn("more")).containsExactly("more");
  }

  @Test
  void notesThatACompactionTookComeBackAfterARestart() throws Exception {
    writeTranscript();
    command("/note keep me");
    turn("one");
    turn("/compact", "{'sessionUpdate':'compaction_update'}");
    stage.close();
    stage = new Stage(home, BtwMode.ASK);
    exchange(
        "{'id':1,'method':'session/load','params':{'sessionId':'s1'}}", "{'id':1,'result':{}}");

    assertThat(turn("two").get(0)).contains("keep me");
    assertThat(turn("three")).containsExactly("three");
  }

  @Test
  void aCancelledTurnRepeatsOnlyANoteThatTheAgentMayNotHaveRead() throws Exception {
    writeTranscript();
    command("/note first");
    turnEndingIn("cancelled", "one", SPEAKS);
    assertThat(turn("two")).containsExactly("two");

    command("/note second");
    turnEndingIn("cancelled", "three");
    assertThat(turn("four").get(0)).contains("second").doesNotContain("first");
  }

  @Test
  void aPromptThatStartsWithAPathIsNoCommand() throws Exception {
    update("{'sessionUpdate':'available_commands_update','availableCommands':[{'name':'review'}]}");
    command("/note keep me");
    assertThat(turn("/review the cart")).containsExactly("/review the cart");
    assertThat(turn("/tmp is full, clean it").get(0)).contains("keep me");
  }

  @Test
  void aNoteNamesItsFilesAndSaysWhatItLeavesOut() throws Exception {
    String files =
        "{'id':9,'method':'session/prompt','params':{'sessionId':'s1','prompt':["
            + "{'type':'resource_link','uri':'file:///a'},"
            + "{'type':'resource','resource':{'uri':'file:///b','text':'tabs'}},";
    stage.editor.send(files + "{'type':'text','text':'/note follow'}]}}");
    assertThat(reply("end_turn"))
        .startsWith("Noted: follow file:///a file:///b\n")
        .contains("not its content");
    stage.editor.send(files + "{'type':'text','text':'/note list'}]}}");
    assertThat(reply("end_turn")).startsWith("1. follow").hasLineCount(1);
  }

  @Test
  void aSessionThatGetsATranscriptIsNeverPushed() throws Exception {
    // The offer comes well after the first chance to push.
    assertThat(Json.MAPPER.readTree(stage.editor.line()).findValuesAsText("name")).contains("btw");
    prompt(10, "one");
    stage.agent.next();
    writeTranscript();
    update(SPEAKS);
    stage.endAgent(0);
    assertThat(stage.calls).isEmpty();
  }

  @Test
  void aSessionWithoutATranscriptIsPushedDuringItsFirstTurn() throws Exception {
    prompt(10, "one");
    stage.agent.next();
    update(SPEAKS);
    assertThat(stage.called("sessions.put").params().path("running").asBoolean()).isTrue();
  }

  @Test
  void aSessionThatWasOnlyAskedAboutGoesWithItsEditor() throws Exception {
    prompt(10, "/btw anything?");
    stage.called("btw.ask");
    stage.endAgent(0);
    assertThat(stage.calls).last().extracting(Call::method).isEqualTo("sessions.delete");
  }

  @Test
  void hidesTheNotesBlockFromAReplay() throws Exception {
    command("/note x");
    String block = Json.write(turn("one").get(0));
    stage.agent.send(
        notification(
            "{'sessionUpdate':'user_message_chunk','content':{'type':'text','text':"
                + block
                + "}}"));
    assertThat(
            text(
                update(
                    "{'sessionUpdate':'user_message_chunk','content':{'type':'text','text':'one'}}")))
        .isEqualTo("one");
  }

  @Test
  void aNewSessionWithAnOldIdGetsNoOldNotes() throws Exception {
    command("/note for the old one");
    stage.close();
    start(BtwMode.ASK, 1);
    assertThat(turn("one")).containsExactly("one");
  }

  @Test
  void aServerThatLostTheSessionIsSentAllOfIt() throws Exception {
    turn(
        "fix it",
        "{'sessionUpdate':'agent_message_chunk','content':{'type':'text','text':'On '}}",
        "{'sessionUpdate':'agent_message_chunk','content':{'type':'text','text':'it.'}}",
        "{'sessionUpdate':'tool_call','toolCallId':'c','title':'Test','kind':'execute'}",
        "{'sessionUpdate':'tool_call_update','toolCallId':'c','rawInput':{'command':'make'},'title':null}",
        "{'sessionUpdate':'tool_call_update','toolCallId':'c','status':'failed','rawOutput':'no rule'}");
    stage.called("sessions.put");
    stage.calls.clear();
    stage.server =
        call -> {
          if (call.method().matches("sessions.(append|history)")) {
            call.result().completeExceptionally(new RpcError(1001, "No such session."));
          }
          Stage.acceptSessions(call);
        };
    prompt(20, "/btw why?");

    JsonNode put = stage.called("sessions.put").params();
    assertThat(put.path("workspace").asText()).isEqualTo("/w");
    assertThat(put.findValuesAsText("role"))
        .containsExactly("user", "assistant", "tool_call", "tool_result");
    assertThat(put.findValuesAsText("text"))
        .containsExactly(
            "fix it", "On it.", "{\"title\":\"Test\",\"command\":\"make\"}", "no rule");
    assertThat(put.at("/messages/3/isError").asBoolean()).isTrue();
  }

  @Test
  void trafficAndNotesFlowWhileTheServerIsSilent() throws Exception {
    stage.server = call -> {};
    prompt(10, "/btw anyone?");
    assertThat(command("/note still here")).isEqualTo("Noted: still here");
    assertThat(turn("go").get(0)).contains("still here");
  }

  @Test
  void ourFailuresAreShownAndStopNothing() throws Exception {
    stage.server = call -> call.result().completeExceptionally(new RpcError(1005, "Nobody home."));
    assertThat(command("/btw why?")).isEqualTo("sidechat: Nobody home.");
    PrivateFiles.write(home.resolve("state/notes/push.acp-s1.json"), "{");
    assertThat(command("/note x")).contains("damaged");
    assertThat(turn("go")).containsExactly("go");
  }

  @Test
  void takesACommandThatSteersATurn() throws Exception {
    stage.editor.send(
        "{'id':5,'method':'_session/steering','params':{'sessionId':'s1','prompt':[{'type':'text','text':'/note x'}]}}");
    assertThat(text(stage.editor.next())).isEqualTo("Noted: x");
    assertThat(stage.editor.next().at("/result/outcome").asText()).isEqualTo("injected");
  }

  @Test
  void onlyRelaysAnotherVersion() throws Exception {
    stage.close();
    start(BtwMode.ASK, 2);
    assertThat(turn("/note x")).containsExactly("/note x");
  }

  private void start(BtwMode btw, int version) throws Exception {
    stage = new Stage(home, btw);
    exchange(
        "{'id':0,'method':'initialize'}", "{'id':0,'result':{'protocolVersion':" + version + "}}");
    exchange(
        "{'id':1,'method':'session/new','params':{'cwd':'/w'}}",
        "{'id':1,'result':{'sessionId':'s1'}}");
  }

  private void writeTranscript() throws IOException {
    PrivateFiles.write(home.resolve(".claude/projects/-w/s1.jsonl"), "");
  }

  private void exchange(String request, String response) throws Exception {
    stage.editor.send(request);
    stage.agent.next();
    stage.agent.send(response);
    stage.editor.next();
  }

  private void prompt(int id, String text) throws IOException {
    stage.editor.send(
        "{'id':%d,'method':'session/prompt','params':{'sessionId':'s1','prompt':[{'type':'text','text':'%s'}]}}"
            .formatted(id, text));
  }

  /** Runs a whole turn, and gives the texts of the prompt as the agent got it. */
  private List<String> turn(String text, String... updates) throws Exception {
    return turnEndingIn("end_turn", text, updates);
  }

  private List<String> turnEndingIn(String stopReason, String text, String... updates)
      throws Exception {
    prompt(100, text);
    JsonNode request = stage.agent.next();
    for (String each : updates) {
      update(each);
    }
    stage.agent.send("{'id':100,'result':{'stopReason':'" + stopReason + "'}}");
    stage.editor.next();
    return request.findValuesAsText("text");
  }

  private String command(String line) throws Exception {
    prompt(200, line);
    return reply("end_turn");
  }

  private String reply(String stopReason) throws Exception {
    StringBuilder shown = new StringBuilder();
    JsonNode frame = stage.editor.next();
    for (; frame.has("method"); frame = stage.editor.next()) {
      shown.append(text(frame));
    }
    assertThat(frame.at("/result/stopReason").asText()).isEqualTo(stopReason);
    return shown.toString();
  }

  /** Sends an update as the agent, and gives what the editor gets next. */
  private JsonNode update(String update) throws Exception {
    stage.agent.send(notification(update));
    return stage.editor.next();
  }

  private void delta(Call ask, String text) {
    ObjectNode event = Json.MAPPER.createObjectNode().put("type", "delta").put("text", text);
    stage.events.accept("btw.event", event.set("exchangeId", ask.params().get("exchangeId")));
  }

  private static String notification(String update) {
    return "{'method':'session/update','params':{'sessionId':'s1','update':" + update + "}}";
  }

  private static String text(JsonNode chunk) {
    return chunk.at("/params/update/content/text").asText();
  }
}
