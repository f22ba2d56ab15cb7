/**
 * Reading by keyboard: the arrows move between rows, and Enter unfolds a row or selects its text,
 * which a browser otherwise leaves to caret browsing. Shift and the arrows then adjust the selection.
 */
export function moveByKey(event: KeyboardEvent, rows: HTMLElement[], scroller: HTMLElement): void {
  const target = event.target as HTMLElement;
  const row = rows.find((candidate) => candidate === target);
  if (event.shiftKey || event.ctrlKey || event.metaKey || (!row && target !== scroller)) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    document.getSelection()?.removeAllRanges();
    const next = row
      ? rows[rows.indexOf(row) + step]
      : inView(rows, scroller).at(step > 0 ? 0 : -1);
    next?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: "nearest" });
  } else if (row && event.key === "Enter") {
    const text = [...row.querySelectorAll(".part")].at(-1);
    if (text) document.getSelection()?.selectAllChildren(text);
    else row.querySelector("summary")?.click();
  } else if (row && event.key === " ") {
    row.querySelector("summary")?.click();
  } else {
    return;
  }
  event.preventDefault();
}

function inView(rows: HTMLElement[], scroller: HTMLElement): HTMLElement[] {
  const view = scroller.getBoundingClientRect();
  return rows.filter((row) => {
    const { top, bottom } = row.getBoundingClientRect();
    return bottom > view.top && top < view.bottom;
  });
}
