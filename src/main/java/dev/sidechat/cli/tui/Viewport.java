package dev.sidechat.cli.tui;

import java.util.ArrayList;
import java.util.List;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/**
 * The part of a column of blocks that is on screen. It follows the end until the reader scrolls up,
 * and then holds on to a block, whatever is added above or below.
 */
final class Viewport {
  record Block(String id, List<AttributedString> rows) {}

  private record Anchor(String blockId, int row) {}

  private @Nullable Anchor anchor;
  private int pendingScroll;
  private int rowsAbove;
  private int rowsBelow;

  /** Takes effect at the next {@link #show}. */
  void scroll(int rows) {
    pendingScroll += rows;
  }

  void follow() {
    anchor = null;
    pendingScroll = 0;
  }

  /** Goes to the first row of whatever is shown next. */
  void toTop() {
    anchor = new Anchor("", 0);
    pendingScroll = 0;
  }

  boolean follows() {
    return anchor == null;
  }

  int rowsAbove() {
    return rowsAbove;
  }

  int rowsBelow() {
    return rowsBelow;
  }

  /**
   * At most {@code height} rows. Unless the blocks are {@code complete}, their end is not the end.
   */
  List<AttributedString> show(List<Block> blocks, int height, boolean complete) {
    int lastTop =
        Math.max(0, blocks.stream().mapToInt(block -> block.rows().size()).sum() - height);
    int top = (anchor == null ? lastTop : rowOf(anchor, blocks)) + pendingScroll;
    rowsAbove = Math.max(0, Math.min(lastTop, top));
    rowsBelow = lastTop - rowsAbove;
    pendingScroll = 0;
    boolean atEnd = rowsBelow == 0 && (complete || anchor == null);
    anchor = null;

    List<AttributedString> shown = new ArrayList<>();
    int skip = rowsAbove;
    for (Block block : blocks) {
      int size = block.rows().size();
      if (skip < size && shown.size() < height) {
        if (shown.isEmpty() && !atEnd) {
          anchor = new Anchor(block.id(), skip);
        }
        shown.addAll(block.rows().subList(skip, Math.min(size, skip + height - shown.size())));
      }
      skip = Math.max(0, skip - size);
    }
    return shown;
  }

  private static int rowOf(Anchor anchor, List<Block> blocks) {
    int row = 0;
    for (Block block : blocks) {
      if (block.id().equals(anchor.blockId())) {
        return row + Math.min(anchor.row(), block.rows().size() - 1);
      }
      row += block.rows().size();
    }
    return 0;
  }
}
