package dev.sidechat.model.api;

import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.Content;
import dev.langchain4j.data.message.ImageContent;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.data.message.UserMessage;
import dev.sidechat.context.Prompt;
import dev.sidechat.model.Image;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Words a prompt as the chat messages of a question's first request. */
final class Opening {
  private Opening() {}

  /**
   * The session text opens the first question's message, since many chat templates refuse two user
   * messages in a row. A marked head has to be a message of its own, which Anthropic joins to the
   * next.
   */
  static List<ChatMessage> messages(Prompt prompt, List<Image> images, boolean marksCache) {
    List<ChatMessage> messages = new ArrayList<>();
    messages.add(SystemMessage.from(prompt.instructions()));
    String head = prompt.head();
    if (marksCache && !head.isBlank()) {
      messages.add(
          UserMessage.builder()
              .addContent(TextContent.from(head))
              .attributes(Map.of("cache_control", "ephemeral"))
              .build());
      head = "";
    }
    List<Prompt.Pair> thread = prompt.thread();
    for (int i = 0; i <= thread.size(); i++) {
      String question = i < thread.size() ? thread.get(i).question() : prompt.question();
      String text = i == 0 ? String.join("", head, prompt.tail(), "\n\n", question) : question;
      if (i < thread.size()) {
        messages.add(UserMessage.from(text));
        messages.add(AiMessage.from(thread.get(i).answer()));
      } else {
        messages.add(withImages(text, images));
      }
    }
    return messages;
  }

  private static UserMessage withImages(String text, List<Image> images) {
    List<Content> contents = new ArrayList<>();
    for (Image image : images) {
      // The default detail is low, at which the text in a screenshot cannot be read.
      contents.add(
          ImageContent.from(image.data(), image.mediaType(), ImageContent.DetailLevel.AUTO));
    }
    contents.add(TextContent.from(text));
    return UserMessage.from(contents);
  }
}
