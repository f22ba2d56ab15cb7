package dev.sidechat.model.quotes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.context.Briefing;
import dev.sidechat.context.Citation;
import dev.sidechat.context.Desk;
import dev.sidechat.context.Inquiry;
import dev.sidechat.context.Turn;
import dev.sidechat.model.ModelRequest;
import dev.sidechat.model.Progress;
import dev.sidechat.session.Role;
import dev.sidechat.testing.Loop;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuotesModelTest {
  private static final Loop LOOP = new Loop();
  private final Desk desk = new Desk(LOOP, Desk.BUDGET);
  private List<Citation> sources = List.of();

  @AfterAll
  static void close() {
    LOOP.close();
  }

  @BeforeEach
  void writeSession() {
    desk.user("Add pagination to the orders page.");
    desk.agent(
        "The orders API returns 50 rows a page. An error in the importer was a missing column.");
    desk.call("TodoWrite", "{'todos':[{'content':'Add a cursor','status':'pending'}]}");
    desk.result("ok");
    desk.call("Edit", "{'file_path':'web/orders.tsx'}");
    desk.result("ok");
    desk.call("Bash", "{'command':'npm test'}");
    desk.error("TypeError: cursor is undefined");
    desk.user("Try the linter too.");
    desk.call("Bash", "{'command':'npm run lint'}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          Which file are we editing?          | 5  | web/orders.tsx
          what files has it changed so far    | 5  | web/orders.tsx
          What was the last error?            | 8  | cursor is undefined
          Why did the tests fail?             | 8  | cursor is undefined
          Explain the last error              | 8  | cursor is undefined
          Show me the stack trace             | 8  | cursor is undefined
          Do the tests pass?                  | 7  | cursor is undefined
          Hey, what's going on?               | 10 | npm run lint
          Did it finish?                      | 10 | npm run lint
          Does it need my input?              | 10 | npm run lint
          What still needs to be done?        | 3  | Add a cursor
          What did I originally ask for?      | 1  | Add pagination
          What was my last message?           | 9  | Try the linter
          What did it say last?               | 2  | 50 rows
          What went wrong?                    | 8  | cursor is undefined
          What’s it doing?                    | 10 | npm run lint
          Is it stuck?                        | 10 | last wrote just now
          What is the agent working on?       | 10 | Try the linter
          What would this change?             | 10 | npm run lint
          Is it waiting for my approval?      | 10 | has no result yet
          What was the last command?          | 10 | It has no result yet
          What's left?                        | 3  | To do: `Add a cursor`
          What was my first message?          | 1  | Add pagination
          What did I just ask?                | 9  | Try the linter
          Summarise the session               | 1  | web/orders.tsx
          What failed, and which file is it?  | 8  | web/orders.tsx
          How many rows does the API return?  | 2  | 50 rows
          What was the error in the importer? | 2  | missing column
          Wie spät ist es?                    | 1  | Nothing in the session matches
          """)
  void answersFromTheStatusOrTheBestMatch(String question, int firstRef, String part) {
    assertThat(answer(question)).contains(part, "Quoted from the session");
    assertThat(sources.get(0)).isEqualTo(new Citation(firstRef, "m" + firstRef));
  }

  @Test
  void quotesTheMatchingLinesOfALogAsPlainRedactedText() {
    String routine = "ok\n".repeat(3000);
    int ref = desk.result(routine + "``` gecko [#1] password=hunter22\n" + routine);
    assertThat(answer("What about the gecko?"))
        .contains("````\n…ok\n``` gecko")
        .doesNotContain("hunter22")
        .hasSizeLessThan(300);
    assertThat(sources).extracting(Citation::ref).containsExactly(ref);
  }

  @Test
  void aRequestThatMatchesComesWithItsAnswerAndNoUnrelatedError() {
    desk.user("Why does the gecko check fail?");
    desk.agent("A fixture was stale.");
    assertThat(answer("Why did the gecko check fail?"))
        .contains("A fixture was stale.")
        .doesNotContain("cursor is undefined");
  }

  @Test
  void anEditIsQuotedAsItsFieldsBeforeOtherMentionsOfItsFile() {
    desk.call("Read", "{'file_path':'gecko.py'}");
    int edit = desk.call("Edit", "{'file_path':'gecko.py','new_string':'a = 1\\nb = 2'}");
    assertThat(answer("What did it change in gecko.py?")).contains("new_string: a = 1\nb = 2");
    assertThat(sources.get(0).ref()).isEqualTo(edit);
  }

  @Test
  void theLastCommandComesWithTheEndOfItsOutput() {
    desk.result("checking\n".repeat(500) + "3 problems");
    assertThat(answer("What was the last command?")).contains("npm run lint", "3 problems");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Do the tests pass?", "Are the tests still failing?", "Is it broken?"})
  void aFailureThatALaterRunNoLongerHadIsNotTheLastWord(String question) {
    desk.result("clean");
    desk.call("Bash", "{'command':'npm test -- --ci'}");
    desk.result("41 passed");
    assertThat(answer(question)).contains("41 passed");
  }

  @Test
  void aQuestionThatOnlyAFileMatchesGetsTheStatusFirst() {
    desk.log.truncate(9);
    desk.call("Read", "{'file_path':'a.py'}");
    desk.add(Role.TOOL_RESULT, "def is_truly_done(): pass", "Read", null, false);
    assertThat(answer("Is it truly done?")).startsWith("The newest message");
  }

  @Test
  void aRequestTypedWhileAToolRunsIsShown() {
    desk.user("Skip the docs.");
    assertThat(answer("What is it doing?")).contains("npm run lint", "Skip the docs.");
  }

  @Test
  void searchesWhenTheHostFlagsNoErrors() {
    desk.log.truncate(2);
    assertThat(answer("What was the last error?")).contains("missing column");
  }

  @Test
  void saysWhenTheSessionIsEmpty() {
    desk.log.truncate(0);
    assertThat(answer("What is it doing?")).startsWith("The session is empty.");
  }

  @Test
  void aFollowUpLeansOnTheQuestionBeforeOnlyIfItMatchesNothingItself() {
    Turn earlier = new Turn("How many rows does the orders API return?", null, "50.");
    assertThat(answer("And the linter?", earlier))
        .contains("Try the linter")
        .doesNotContain("50 rows");
    assertThat(answer("Really?", earlier)).contains("50 rows");
  }

  private String answer(String question, Turn... thread) {
    Inquiry inquiry = Desk.asking(question, thread);
    Briefing briefing = desk.brief(inquiry);
    ModelRequest request =
        new ModelRequest(desk.session(), inquiry, briefing, List.of(), null, List.of(), false);
    StringBuilder answer = new StringBuilder();
    Progress progress =
        new Progress() {
          @Override
          public void text(String delta) {
            answer.append(delta);
          }

          @Override
          public void thinking() {}

          @Override
          public void tool(String name) {}

          @Override
          public void alive() {}

          @Override
          public void onAbort(Runnable abort) {}
        };
    LOOP.await(() -> new QuotesModel().answer(request, progress));
    sources = briefing.citations(answer.toString());
    return answer.toString();
  }
}
