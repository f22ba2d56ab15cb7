package dev.sidechat.model;

/** A picture that goes with a question; {@code data} is base64. */
public record Image(String mediaType, String data) {}
