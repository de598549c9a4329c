import { SingleBar } from "cli-progress";

export type Progress = (label: string, done: number, total: number) => void;

/** Work that ends sooner than this shows nothing. */
const DELAY_MS = 700;

/** Shows the progress of long work on standard error, on a terminal only, and leaves nothing behind. */
export async function withProgress<T>(work: (progress: Progress) => T | Promise<T>): Promise<T> {
  const start = performance.now();
  let bar: SingleBar | undefined;
  const progress: Progress = (label, done, total) => {
    if (!process.stderr.isTTY || process.env.TERM === "dumb" || performance.now() - start < DELAY_MS) return;
    if (!bar) {
      // With `linewrap` the terminal's settings stay as they are, so Ctrl-C has nothing to restore.
      bar = new SingleBar({
        format: "{label} [{bar}] {value}/{total}",
        barsize: 24,
        clearOnComplete: true,
        linewrap: true,
        emptyOnZero: true,
      });
      bar.start(total, done, { label });
    }
    bar.setTotal(total);
    bar.update(done, { label });
  };
  try {
    return await work(progress);
  } finally {
    bar?.stop();
  }
}
