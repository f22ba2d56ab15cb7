package dev.sidechat.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkingFolderTest {
  @TempDir Path home;

  @Test
  void ranksTheNearestFolderFirstAndLeavesOutHomeAndNeighbours() throws IOException {
    Path deep = Files.createDirectories(home.resolve("shop/api/src"));

    assertThat(own(deep, Map.of(), "shop", "", "shop/ap", "shop/api/", "shop/api/src/main", "blog"))
        .containsExactly("shop/api/", "shop");
    assertThat(own(home, Map.of(), "shop", "")).containsExactly("");
  }

  @Test
  void seesThroughLinksOnEitherSide() throws IOException {
    Path shop = Files.createDirectory(home.resolve("shop"));
    Path vendor = Files.createDirectory(home.resolve("vendor"));
    Files.createSymbolicLink(home.resolve("alias"), shop);
    Path inside = Files.createSymbolicLink(shop.resolve("lib"), vendor);

    assertThat(own(shop, Map.of(), "alias")).containsExactly("alias");
    assertThat(own(vendor, Map.of("PWD", inside.toString()), "shop")).containsExactly("shop");
    assertThat(own(vendor, Map.of("PWD", shop.toString()), "shop")).as("a stale PWD").isEmpty();
  }

  private List<String> own(Path current, Map<String, String> more, String... workspaces) {
    Map<String, String> env = new HashMap<>(more);
    env.put("HOME", home.toString());
    List<SessionInfo> sessions =
        Stream.of(workspaces)
            .map(
                name ->
                    new SessionInfo(
                        new SessionKey("push", name), null, null, null, null, home + "/" + name))
            .toList();
    return new WorkingFolder(current, env)
        .own(sessions).stream().map(each -> each.sessionKey().id()).toList();
  }
}
