import type { Project } from "./project";

/** How long the analysis may keep the thread before messages are read again. */
const SLICE_MS = 8;
/** Just long enough to read edits that are already waiting, so that a burst of them costs one check. */
const QUIET_MS = 2;

export interface Work {
  projects(): readonly Project[];
  /** A project has new results. */
  progressed(project: Project): void;
  /** Some project is not current. */
  busy(): void;
  /** Every project is current. */
  idle(): void;
}

/** Advances the projects' checks in slices, the one the user is typing in first. It holds no timer while idle. */
export class Scheduler {
  private cancelTurn?: () => void;
  private waiting: { readonly until: () => boolean; readonly resolve: () => void }[] = [];

  constructor(private readonly work: Work) {}

  wake(): void {
    this.cancelTurn?.();
    const timer = setTimeout(() => this.turn(), QUIET_MS);
    this.cancelTurn = () => clearTimeout(timer);
  }

  /** Resolves at the end of the first turn after which `until` holds, and so after the diagnostics are sent. */
  when(until: () => boolean): Promise<void> {
    if (!this.cancelTurn && until()) return Promise.resolve();
    return new Promise((resolve) => this.waiting.push({ until, resolve }));
  }

  private turn(): void {
    this.cancelTurn = undefined;
    const project = this.next();
    if (project) {
      if (!project.current) this.work.busy();
      const immediate = setImmediate(() => this.turn());
      this.cancelTurn = () => clearImmediate(immediate);
      if (project.advance(performance.now() + SLICE_MS)) this.work.progressed(project);
    } else if (this.work.projects().every(({ current }) => current)) {
      this.work.idle();
    }
    const ready = new Set(this.waiting.filter(({ until }) => until()));
    this.waiting = this.waiting.filter((waiter) => !ready.has(waiter));
    for (const { resolve } of ready) resolve();
  }

  private next(): Project | undefined {
    const runnable = this.work.projects().filter((project) => project.runnable);
    return runnable.sort((a, b) => b.touched - a.touched)[0];
  }
}
