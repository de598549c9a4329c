import { readFileSync } from "node:fs";
import { join } from "node:path";
import { applyEdits, editsByFile } from "../../rules/edits";
import { arisen, counted, identity, surplus } from "../../rules/repairs";
import type { Finding, Fix } from "../../rules/rule";
import { decode, encodeLike } from "./encoding";
import { type Attempt, Batch, filesOf, footprint } from "./fix-batch";
import { type Problem, type Report, type Skipped, isFailure } from "./report";
import type { Request, Workspace } from "./workspace";
import { CHANGED_ON_DISK, type Write, WriteError, assertWritable, blaming } from "./write";

export interface FixPlan {
  readonly writes: readonly Required<Write>[];
  readonly applied: number;
  /** Files that a fix needed and that cannot be written faithfully. */
  readonly refused: readonly Skipped[];
  /** What a check finds once the files are written. */
  readonly report: Report;
}

interface Draft extends Required<Write> {
  readonly text: string;
}

export interface FixOptions {
  /** The plan will never be written, so it may include read-only files. */
  readonly preview?: boolean;
  /** Apply one fix, to the first of these problems that has one. It may be a note. */
  readonly only?: (problem: Problem) => boolean;
  /** Take fixes of this kind alone. */
  readonly kind?: string;
  readonly progress?: (applied: number, total: number) => void;
}

interface Trial extends Attempt {
  readonly drafts: readonly Draft[];
  /** Names the fix from one check to the next. */
  readonly key: string;
}

/**
 * Applies each error's and warning's preferred fix to the workspace's overlays, until no fix is left. A fix is kept if
 * its finding goes and no new one appears. Independent fixes share one check. Nothing is written.
 */
export function planFixes(workspace: Workspace, request: Request, options: FixOptions = {}): FixPlan {
  return new Fixer(workspace, request, options).run();
}

class Fixer {
  private readonly drafts = new Map<string, Draft>();
  private readonly refused = new Map<string, string>();
  private readonly failed = new Set<string>();
  private applied = 0;
  private report: Report;

  constructor(
    private readonly workspace: Workspace,
    private readonly request: Request,
    private readonly options: FixOptions,
  ) {
    this.report = workspace.check(request);
  }

  run(): FixPlan {
    // One fix can make another possible, so go round until a whole round changes nothing.
    for (let before = -1; before < this.applied;) {
      before = this.applied;
      this.failed.clear();
      for (let limit = Infinity, trials; (trials = this.nextTrials(limit)).length > 0;) {
        limit = this.attempt(trials) ? limit * 2 : Math.ceil(trials.length / 2);
      }
    }
    const refused = [...this.refused].map(([path, reason]) => ({ path, reason }));
    return { writes: [...this.drafts.values()], applied: this.applied, refused, report: this.report };
  }

  private findings(wanted: (problem: Problem) => boolean): Finding[] {
    return this.report.problems.filter(wanted).flatMap((problem) => this.workspace.findingOf(problem) ?? []);
  }

  /** The best fix that has not failed, for as many findings as can be tried together. */
  private nextTrials(limit: number): Trial[] {
    const { only } = this.options;
    const targets = only && this.applied > 0 ? [] : this.findings(only ?? isFailure);
    this.options.progress?.(this.applied, this.applied + targets.length);
    const batch = new Batch(this.workspace);
    const trials: Trial[] = [];
    for (const finding of targets) {
      if (trials.length >= (only ? 1 : limit)) break;
      const trial = batch.touches(filesOf(finding)) ? undefined : this.trialFor(finding);
      if (trial && batch.admit(trial)) trials.push(trial);
    }
    return trials;
  }

  private trialFor(finding: Finding): Trial | undefined {
    for (const fix of finding.fixes()) {
      const key = JSON.stringify([identity(finding), fix.edits]);
      if (this.failed.has(key) || (this.options.kind ?? fix.kind) !== fix.kind) continue;
      const drafts = this.draft(fix);
      if (drafts) return { finding, fix, drafts, key };
    }
    return undefined;
  }

  /** Keeps all of the fixes or none. False if something went wrong that none of them can be blamed for. */
  private attempt(trials: readonly Trial[]): boolean {
    const drafts = trials.flatMap((trial) => trial.drafts);
    const texts = drafts.map(({ path }) => ({ path, text: this.workspace.text(path) ?? "" }));
    const repaired = trials.map(({ finding }) => finding);
    // The checker knows nothing of suppressions or the baseline, and an edit can part a finding from either.
    const survey = (): Record<"found" | "shown", Finding[]> => ({
      found: counted(this.workspace.findings(), repaired),
      shown: counted(
        this.findings(() => true),
        repaired,
      ),
    });
    const before = survey();
    const masked = this.workspace.masked();
    this.show(drafts);
    const after = survey();

    const fresh = [...arisen(after.found, before.found, masked), ...arisen(after.shown, before.shown, masked)];
    const gone = new Set(surplus(before.shown, after.shown).map(identity));
    const troubled = new Set(fresh.flatMap(filesOf));
    const blamed = trials.filter(
      (trial) =>
        !gone.has(identity(trial.finding)) ||
        (trials.length === 1 ? fresh.length > 0 : footprint(trial).some((file) => troubled.has(file))),
    );
    if (blamed.length === 0 && fresh.length === 0) {
      for (const draft of drafts) this.drafts.set(draft.path, draft);
      this.applied += trials.length;
      return true;
    }
    for (const { key } of blamed) this.failed.add(key);
    this.show(texts);
    return blamed.length > 0;
  }

  private show(texts: readonly { readonly path: string; readonly text: string }[]): void {
    for (const { path, text } of texts) this.workspace.setOverlay(path, text);
    this.report = this.workspace.check({ ...this.request, progress: undefined });
  }

  private draft(fix: Fix): Draft[] | undefined {
    try {
      return [...editsByFile(fix.edits)].map(([file, edits]) => {
        const path = join(this.workspace.root, file);
        if (!this.options.preview) assertWritable(path);
        const checked = this.workspace.text(path) ?? "";
        const before = this.drafts.get(path)?.before ?? readUnchanged(path, checked);
        const text = applyEdits(checked, edits);
        const after = encodeLike(before, text);
        if (!after) throw new WriteError(path, "its encoding could not be kept");
        return { path, before, after, text, root: this.workspace.root };
      });
    } catch (error) {
      if (!(error instanceof WriteError)) throw error;
      this.refused.set(error.path, error.reason);
      return undefined;
    }
  }
}

function readUnchanged(path: string, checked: string): Buffer {
  const bytes = blaming(path, () => readFileSync(path));
  if (decode(bytes)?.text !== checked) throw new WriteError(path, CHANGED_ON_DISK);
  return bytes;
}
