package dev.sidechat.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OriginsTest {
  @ParameterizedTest
  @CsvSource({
    "http://my_app.localhost:3000, http://my_app.localhost:3000",
    "HTTPS://My_App.test:443/, https://my_app.test",
    "http://[::1]:3000, http://[::1]:3000",
    "chrome-extension://abcdef, chrome-extension://abcdef"
  })
  void allowsAnOriginAsTheBrowserWritesIt(String typed, String sent) {
    assertThat(new Origins(List.of(typed)).allows(sent, "127.0.0.1:7878")).isTrue();
  }
}
