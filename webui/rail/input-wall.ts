const INPUT_EVENTS = [
  "beforeinput",
  "input",
  "textInput",
  "compositionstart",
  "compositionupdate",
  "compositionend",
  "copy",
  "cut",
  "paste",
  "dragenter",
  "dragleave",
];

/** With Ctrl or ⌘ these still edit text. Other such chords are the page's shortcuts. */
const EDITING_KEY = /^([acvxyz]|Enter|Backspace|Delete|Home|End|Arrow\w+)$/i;

/**
 * Keeps what is typed, pasted or dropped in the rail from bubbling to the page. The page cannot see
 * that the target is a text field, and would take it for its hotkeys or its own composer.
 */
export function wallOffInput(rail: HTMLElement): void {
  for (const type of INPUT_EVENTS) rail.addEventListener(type, (event) => event.stopPropagation());
  for (const type of ["keydown", "keypress", "keyup"] as const) rail.addEventListener(type, onKey);
  for (const type of ["dragover", "drop"] as const) rail.addEventListener(type, onDrag);
}

function onKey(event: KeyboardEvent): void {
  if (!(event.ctrlKey || event.metaKey) || EDITING_KEY.test(event.key)) event.stopPropagation();
}

function onDrag(event: DragEvent): void {
  event.stopPropagation();
  // The page can no longer keep the browser from leaving it for a file that missed the composer.
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
}
