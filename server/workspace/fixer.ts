import { readFileSync } from "node:fs";
import { join } from "node:path";
import { applyEdits, editsByFile } from "../../rules/edits";
import type { Fix } from "../../rules/rule";
import { decode, encodeLike } from "./encoding";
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

/**
 * Applies each error's and warning's preferred fix to the workspace's overlays, checking again after each, until no
 * fix is left. Nothing is written. A `preview` never will be, so it may include read-only files.
 */
export function planFixes(workspace: Workspace, request: Request, preview = false): FixPlan {
  return new Fixer(workspace, request, preview).run();
}

class Fixer {
  private readonly drafts = new Map<string, Draft>();
  private readonly refused = new Map<string, string>();
  private report: Report;

  constructor(
    private readonly workspace: Workspace,
    private readonly request: Request,
    private readonly preview: boolean,
  ) {
    this.report = workspace.check(request);
  }

  run(): FixPlan {
    let applied = 0;
    // One fix can make another possible, so go round until a whole round changes nothing.
    for (let before = -1; before < applied;) {
      before = applied;
      for (let index = 0, problem; (problem = this.failures()[index]);) {
        if (this.repair(problem)) applied++;
        else index++;
      }
    }
    const refused = [...this.refused].map(([path, reason]) => ({ path, reason }));
    return { writes: [...this.drafts.values()], applied, refused, report: this.report };
  }

  private failures(): Problem[] {
    return this.report.problems.filter(isFailure);
  }

  private repair(problem: Problem): boolean {
    if (problem.fixes().length === 0) return false;
    const before = this.failures().length;
    for (const fix of this.workspace.provenEdits(problem)) {
      const drafts = this.draft(fix);
      if (!drafts) continue;
      const texts = drafts.map(({ path }) => ({ path, text: this.workspace.text(path) ?? "" }));
      this.show(drafts);
      // The checker knows nothing of suppressions or the baseline, and an edit can part a finding from either.
      if (this.failures().length < before) {
        for (const draft of drafts) this.drafts.set(draft.path, draft);
        return true;
      }
      this.show(texts);
    }
    // Trying a fix changes files for a moment, after which the report's other fixes are out of date.
    this.show([]);
    return false;
  }

  private show(texts: readonly { readonly path: string; readonly text: string }[]): void {
    for (const { path, text } of texts) this.workspace.setOverlay(path, text);
    this.report = this.workspace.check(this.request);
  }

  private draft(fix: Fix): Draft[] | undefined {
    try {
      return [...editsByFile(fix.edits)].map(([file, edits]) => {
        const path = join(this.workspace.root, file);
        if (!this.preview) assertWritable(path);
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
