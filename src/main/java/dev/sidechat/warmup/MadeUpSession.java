package dev.sidechat.warmup;

import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import dev.sidechat.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A session with the kinds of message that real ones have, and questions about it. */
public final class MadeUpSession {
  private static final String[] WORDS =
      "cart total checkout failing retryBackoff upload_limit größe invoices running migrated the of a token config/app.yaml"
          .split(" ");

  private final Random random = new Random(1);

  public List<Message> messages(int count) {
    List<Message> messages = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String id = "m" + i;
      messages.add(
          switch (i % 4) {
            case 0 -> Message.of(id, Role.USER, words(15), null);
            case 1 ->
                new Message(
                    id,
                    Role.TOOL_CALL,
                    Json.write(Map.of("file_path", words(1))),
                    "Edit",
                    null,
                    false,
                    null);
            case 2 ->
                new Message(
                    id,
                    Role.TOOL_RESULT,
                    (words(4) + " = " + words(2) + ";\n").repeat(8),
                    "Edit",
                    null,
                    i % 5 == 0,
                    null);
            default -> Message.of(id, Role.ASSISTANT, words(40), null);
          });
    }
    return messages;
  }

  public String question() {
    return "What about " + words(3) + "?";
  }

  private String words(int count) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < count; i++) {
      text.append(i == 0 ? "" : " ").append(WORDS[random.nextInt(WORDS.length)]);
      if (random.nextBoolean()) {
        text.append((char) ('a' + random.nextInt(26))).append((char) ('a' + random.nextInt(26)));
      }
    }
    return text.toString();
  }
}
