package dev.sidechat.notes;

import java.util.List;

/** The text that carries notes to an agent. */
public final class NoteBlock {
  /** Claude Code and Codex cut a hook's context at about 10,000 characters. */
  static final int MAX_BYTES = 9_800;

  private static final String OPEN = "<user-notes>\n";
  private static final String CLOSE = "</user-notes>";
  private static final String PREFACE =
      "The user left these notes for this session. Heed them from now on, where a later one"
          + " outranks an earlier one. Do not acknowledge them or remark on them; carry on with"
          + " the work.\n";

  private NoteBlock() {}

  /** Whether a piece of a prompt is such a block, rather than something that the user typed. */
  public static boolean is(String text) {
    return text.startsWith(OPEN + PREFACE) && text.stripTrailing().endsWith(CLOSE);
  }

  /** Empty for no notes. */
  static String of(List<Note> notes) {
    if (notes.isEmpty()) {
      return "";
    }
    StringBuilder block = new StringBuilder(OPEN + PREFACE);
    for (Note note : notes) {
      block.append("- ").append(note.text().replace(CLOSE, "<\\/user-notes>")).append('\n');
    }
    return block.append(CLOSE).toString();
  }
}
