package dev.sidechat.text;

import java.time.Duration;

/** Words how long ago something was. */
public final class Ages {
  private Ages() {}

  public static String ago(Duration age) {
    if (age.toMinutes() < 1) {
      return "just now";
    }
    if (age.toHours() < 1) {
      return age.toMinutes() + " min ago";
    }
    return age.toDays() < 2 ? age.toHours() + " h ago" : age.toDays() + " days ago";
  }
}
