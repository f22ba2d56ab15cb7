package dev.sidechat.thread;

import dev.sidechat.session.SessionKey;

/** Each user has one thread for each session. */
public record ThreadKey(String user, SessionKey session) {}
