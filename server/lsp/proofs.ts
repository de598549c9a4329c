import type { Problem, Repair } from "../workspace/report";

export interface Prover {
  steps(problem: Problem): Generator<unknown, readonly Repair[]>;
  failed(problem: Problem, error: unknown): void;
}

/** Tries the fixes of one report's problems: on request, once for each, and in steps, since each try is a check. */
export class Proofs {
  private readonly proven = new WeakMap<Problem, readonly Repair[]>();
  private readonly wanted = new Set<Problem>();
  private running?: { readonly problem: Problem; readonly steps: Generator<unknown, readonly Repair[]> };

  constructor(private readonly prover: Prover) {}

  get pending(): boolean {
    return this.wanted.size > 0;
  }

  /** Undefined until they have been tried. */
  fixes(problem: Problem): readonly Repair[] | undefined {
    return this.proven.get(problem);
  }

  /** True if this is new work. */
  want(problem: Problem): boolean {
    if (this.proven.has(problem) || this.wanted.has(problem)) return false;
    this.wanted.add(problem);
    return true;
  }

  /** The latest request goes first: the cursor has left the others. */
  step(): void {
    const problem = this.running?.problem ?? [...this.wanted].at(-1);
    if (!problem) return;
    let fixes: readonly Repair[] = [];
    try {
      this.running ??= { problem, steps: this.prover.steps(problem) };
      const step = this.running.steps.next();
      if (!step.done) return;
      fixes = step.value;
    } catch (error) {
      this.prover.failed(problem, error);
    }
    this.proven.set(problem, fixes);
    this.wanted.delete(problem);
    this.running = undefined;
  }

  /** Takes back the fix that is being tried. */
  abandon(): void {
    this.running?.steps.return([]);
    this.running = undefined;
    this.wanted.clear();
  }
}
