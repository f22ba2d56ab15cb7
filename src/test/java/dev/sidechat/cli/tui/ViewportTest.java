package dev.sidechat.cli.tui;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;
import org.junit.jupiter.api.Test;

class ViewportTest {
  private final Viewport viewport = new Viewport();

  @Test
  void holdsItsPlaceWhileBlocksComeAndGoAndFollowsAgainAtTheEnd() {
    assertThat(show("cde", true)).isEqualTo("d2 e1 e2");
    viewport.scroll(-2);
    assertThat(show("cde", true)).isEqualTo("c2 d1 d2");
    assertThat(show("abcdef", true)).isEqualTo("c2 d1 d2");

    viewport.scroll(99);
    show("abcdef", true);
    assertThat(show("defg", true)).isEqualTo("f2 g1 g2");
  }

  @Test
  void doesNotTakeTheEndOfAPageForTheEndOfTheSession() {
    viewport.toTop();
    viewport.scroll(99);
    show("abc", false);

    assertThat(show("abcdef", true)).isEqualTo("b2 c1 c2");
  }

  private String show(String ids, boolean complete) {
    List<Viewport.Block> blocks =
        Stream.of(ids.split(""))
            .map(
                id ->
                    new Viewport.Block(
                        id, List.of(new AttributedString(id + 1), new AttributedString(id + 2))))
            .toList();
    return String.join(" ", viewport.show(blocks, 3, complete));
  }
}
