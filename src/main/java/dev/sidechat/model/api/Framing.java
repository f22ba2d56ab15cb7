package dev.sidechat.model.api;

import dev.langchain4j.http.client.sse.ServerSentEvent;

/** What the transport must know of a dialect, because LangChain4j does not check it. */
@FunctionalInterface
interface Framing {
  enum Mark {
    MORE,
    /** The answer is whole if the response ends here, though more may follow. */
    WHOLE,
    /** The provider's end marker. */
    LAST
  }

  Mark mark(ServerSentEvent event);

  /** The last word on a request's body. */
  default String edit(String body) {
    return body;
  }

  /** The event in the form that LangChain4j reads. */
  default ServerSentEvent mend(ServerSentEvent event) {
    return event;
  }
}
