package dev.sidechat.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** In these lines {@code _} is a space within quotes. */
class FreeTextTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      note never pass --local to npm         | never pass --local to npm    | ''
      note always run df -h first            | always run df -h first       | ''
      note commit with git commit -sfac3     | commit with git commit -sfac3 | ''
      note run npm test -- --watch           | run npm test -- --watch      | ''
      note avoid --force                     | avoid --force                | ''
      note pass -s to curl always            | pass -s to curl always       | ''
      note --force_is_banned                 | --force is banned            | ''
      note -s k --json never use -h here     | never use -h here            | --session --json
      note -- --local is bad --json          | --local is bad --json        | ''
      note text --session k                  | text                         | --session
      note two_words --session=a_b --local   | two words                    | --session --local
      note remove 1 --json                   | remove 1                     | --json
      note - --json                          | -                            | --json
      btw what does -h do                    | what does -h do              | ''
      side a_question --session k --json     | a question                   | --session --json
      btw why? --json                        | why?                         | --json
      btw -h                                 | ''                           | --help
      """)
  void textStaysTextAndOptionsStayOptions(String line, String text, String options) {
    ParseResult parsed = parse(line);
    assertThat(String.join(" ", parsed.matchedPositionalValue(0, List.<String>of())))
        .isEqualTo(text);
    assertThat(
            String.join(
                " ", parsed.matchedOptions().stream().map(OptionSpec::longestName).toList()))
        .isEqualTo(options);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      note always run df -h                | -h' could be an option
      note avoid --local                   | --local' could be an option
      note use tabs --session k --jsn      | --session' could be an option
      note two_words --session k and more  | --session' could be an option
      note two_words --sesion k            | Unknown option: '--sesion'
      note -safe mode only                 | Unknown option: '-safe'
      note two_words --session             | --session
      """)
  void whatCouldBeEitherIsRefused(String line, String cause) {
    assertThatThrownBy(() -> parse(line))
        .isInstanceOf(ParameterException.class)
        .hasMessageContaining(cause);
  }

  private static ParseResult parse(String line) {
    String[] args =
        Stream.of(line.split(" ")).map(arg -> arg.replace('_', ' ')).toArray(String[]::new);
    return Main.commandLine().parseArgs(args).subcommand();
  }
}
