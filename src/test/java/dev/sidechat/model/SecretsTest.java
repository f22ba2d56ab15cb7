package dev.sidechat.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
  private final Secrets secrets = new Secrets(List.of("sk-project-0123456789abcdef", "x"));

  @ParameterizedTest
  @CsvSource({
    "bad key=sk-project-0123456789abcdef., bad [key]",
    "got sk-project-01234 instead, got [key] instead",
    "it ends ...cdef, it ends [key]",
    "sk-pr*****ef is revoked, [key] is revoked",
    "max_tokens is over the project-wide limit, max_tokens is over the project-wide limit"
  })
  void hidesWholeCutAndMaskedKeysButNotOrdinaryWords(String said, String shown) {
    assertThat(secrets.quote(said)).isEqualTo(shown);
  }
}
