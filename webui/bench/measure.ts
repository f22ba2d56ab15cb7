/** `SCALE=0.02` shrinks every count and size, to check that the cases run. */
const SCALE = Number(process.env.SCALE ?? 1);

export function scaled(count: number): number {
  return Math.max(1, Math.round(count * SCALE));
}

export async function timed(job: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await job();
  return performance.now() - began;
}

/** The median of figures taken one after another. */
export async function median(count: number, take: () => Promise<number>): Promise<number> {
  const figures: number[] = [];
  while (figures.length < scaled(count)) figures.push(await take());
  return figures.sort((a, b) => a - b)[figures.length >> 1] ?? Number.NaN;
}

export function medianMs(count: number, job: () => Promise<unknown>): Promise<number> {
  return median(count, () => timed(job));
}

/** As `medianMs`, after running the job as often unmeasured. */
export async function warmMs(count: number, job: () => Promise<unknown>): Promise<number> {
  await medianMs(count, job);
  return medianMs(count, job);
}

export function together<T>(count: number, job: (index: number) => Promise<T>): Promise<T[]> {
  return Promise.all(Array.from({ length: count }, (_, index) => job(index)));
}

/** Prints a row of the table. `beside` names a yardstick in the same unit, and gives its figure. */
export function report(
  what: string,
  figure: number,
  unit: string,
  beside?: [string, number],
): void {
  const round = (value: number) => value.toLocaleString("en", { maximumSignificantDigits: 3 });
  const ratio = beside ? `${round(figure / beside[1])}x ${beside[0]} (${round(beside[1])})` : "";
  console.log(
    `  ${what.padEnd(46)}${round(figure).padStart(9)} ${unit.padEnd(5)}${ratio}`.trimEnd(),
  );
}
