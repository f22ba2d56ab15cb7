package dev.sidechat.source.claude;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UserTextTest {
  @ParameterizedTest
  @CsvSource({
    "<ide_diagnostics>unused import</ide_diagnostics>Fix it., Fix it.",
    "<user-prompt-submit-hook>on main</user-prompt-submit-hook>, ''",
    "<user-memory-input>use tabs</user-memory-input>, ''",
    "What is <ide_diagnostics> for?, What is <ide_diagnostics> for?"
  })
  void whatHooksAndEditorsAddIsNotTheUsers(String content, String typed) {
    assertThat(UserText.typed(TextNode.valueOf(content))).isEqualTo(typed);
  }
}
