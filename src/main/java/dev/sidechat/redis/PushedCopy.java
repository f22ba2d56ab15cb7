package dev.sidechat.redis;

import dev.sidechat.session.Message;
import dev.sidechat.session.MessageLog;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.Transcript;
import dev.sidechat.source.push.PushedSessions;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** This server's copy of a pushed session, and how far it has read in Redis. */
final class PushedCopy {
  final MessageLog log = new MessageLog();
  SessionInfo info;
  String generation = "";
  String stamp = "";
  long edits;

  /** Redis may have gone back to an older state since, so what it adds might not fit the copy. */
  boolean doubtful;

  PushedCopy(SessionInfo info) {
    this.info = info;
  }

  /** Throws if the session would be too large for this server. */
  void requireRoomFor(List<Message> messages, long maxBytes) {
    if (PushedSessions.OVERHEAD_BYTES + log.heapBytesWith(messages) > maxBytes) {
      throw PushedSessions.tooLarge(maxBytes);
    }
  }

  void advance(PushedLog.Head head, Collection<Message> messages) {
    messages.forEach(log::put);
    info = head.info();
    generation = head.generation();
    stamp = head.stamp();
    edits = head.edits();
    doubtful = false;
  }

  long heapBytes() {
    return PushedSessions.OVERHEAD_BYTES + log.heapBytes();
  }

  /** Where each message would go: in place of the one with its id, or else at the end. */
  Map<Integer, Message> place(List<Message> messages) {
    Map<String, Integer> positions = positionsOfKnown(messages);
    Map<Integer, Message> placed = new LinkedHashMap<>();
    int end = log.size();
    for (Message message : messages) {
      Integer known = positions.putIfAbsent(message.id(), end);
      placed.put(known == null ? end++ : known, message);
    }
    return placed;
  }

  /** One pass from the end, where the messages that hosts replace nearly always are. */
  private Map<String, Integer> positionsOfKnown(List<Message> messages) {
    Set<String> sought = new HashSet<>();
    messages.stream().map(Message::id).filter(id -> log.find(id) != null).forEach(sought::add);
    Map<String, Integer> positions = new HashMap<>();
    Transcript all = log.snapshot();
    for (int i = all.size() - 1; positions.size() < sought.size(); i--) {
      if (sought.contains(all.get(i).id())) {
        positions.put(all.get(i).id(), i);
      }
    }
    return positions;
  }
}
