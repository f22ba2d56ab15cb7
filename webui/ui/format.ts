const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
  ["s", 1000],
] as const;

const numbers = new Intl.NumberFormat();
const times = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** "3,000 messages". */
export function count(amount: number, noun: string): string {
  return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function number(amount: number): string {
  return numbers.format(amount);
}

/** "2 h": the largest unit that fits, rounded down. */
export function duration(ms: number): string {
  const [unit, unitMs] = UNITS.find(([, unitMs]) => ms >= unitMs) ?? UNITS[3];
  return `${Math.floor(Math.max(ms, 0) / unitMs)} ${unit}`;
}

/** In the server's words, since a status shows its ages beside the page's. */
export function ago(at: number, now = Date.now()): string {
  const minutes = Math.floor((now - at) / 60_000);
  const hours = Math.floor(minutes / 60);
  if (minutes < 1) return "just now";
  if (hours < 1) return `${minutes} min ago`;
  return hours < 48 ? `${hours} h ago` : `${Math.floor(hours / 24)} days ago`;
}

/** The time of day, with the date unless it is today. */
export function clock(at: number): string {
  const date = new Date(at);
  if (Number.isNaN(date.getTime())) return "";
  return (date.toDateString() === new Date().toDateString() ? times : dates).format(date);
}

/** Rounded up, so that what is over a limit never reads as the limit itself. */
export function size(bytes: number): string {
  const [unit, unitBytes] = bytes < 2 ** 20 ? ["KiB", 2 ** 10] : ["MiB", 2 ** 20];
  return `${number(Math.ceil((bytes / unitBytes) * 10) / 10)} ${unit}`;
}

export function byteLength(text: string): number {
  return new TextEncoder().encode(text).length;
}

export function firstLine(text: string): string {
  return /\S.{0,300}/u.exec(text)?.[0] ?? "";
}
