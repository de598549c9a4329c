import { join, resolve } from "node:path";
import { createChecker, finish } from "../../rules/checker";
import type { Checker } from "../../rules/checker-api";
import type { Finding, Fix } from "../../rules/rule";
import { loadGrammar } from "./assets";
import { ProjectFiles } from "./project-files";
import type { Change, Problem, Repair, Report, SetupError } from "./report";
import { Review } from "./review";
import { DEFAULT_SETUP, type Setup, loadSetup } from "./setup";
import { suppressionEdit } from "./suppressions";

export interface OpenOptions {
  /** Read only these files and folders under the root: for a lone file, or for paths outside any project. */
  readonly only?: readonly string[];
  /** Files and folders to read even if .gitignore names them. */
  readonly named?: readonly string[];
  /** A baseline file in place of the configured one, or `false` for none. */
  readonly baseline?: string | false;
  /** Nothing will be changed, and no fix proven, after the first check. That makes it faster and smaller. */
  readonly once?: boolean;
}

export interface Request {
  /** Absent: every rule. */
  readonly rules?: readonly string[];
  /** Report on these files and folders only. The whole project is still the context. */
  readonly paths?: readonly string[];
  /** Files to check before the others. */
  readonly first?: readonly string[];
}

/**
 * One project as both front ends see it. Every path in and out is absolute. Changes are only noted; the next check
 * does the reading, in steps. Abandon a running `steps` after any call that changes something, and after a `proof`.
 */
export class Workspace {
  private setup: Setup = DEFAULT_SETUP;
  private errors: readonly SetupError[] = [];
  private readonly files: ProjectFiles;
  private readonly origins = new WeakMap<Problem, Finding>();

  /** `root` is `findProjectRoot(path)`, or else the folder that the user opened. */
  static async open(root: string, options: OpenOptions = {}): Promise<Workspace> {
    const workspace = new Workspace(
      resolve(root),
      await createChecker(loadGrammar(), undefined, { once: options.once }),
      options,
    );
    await workspace.reload();
    return workspace;
  }

  private constructor(
    readonly root: string,
    private readonly checker: Checker,
    private readonly options: OpenOptions,
  ) {
    this.files = new ProjectFiles(root, checker, options.only, options.named);
  }

  /** While fencelint.json has errors, the last good configuration stays in force. */
  setupErrors(): readonly SetupError[] {
    return this.errors;
  }

  /** Reads the configuration, the baseline and every file again. */
  async reload(): Promise<void> {
    const { setup, errors } = await loadSetup(this.root, this.setup, this.options.baseline);
    this.setup = setup;
    this.errors = errors;
    this.checker.configure(setup.config.settings);
    this.files.configure(setup.config);
  }

  /** Notes that files or folders were created, changed or deleted on disk. False if none of them matters. */
  async changedOnDisk(paths: readonly string[]): Promise<boolean> {
    if (!paths.some((path) => this.setup.inputs.includes(path))) return this.files.changedOnDisk(paths);
    await this.reload();
    return true;
  }

  /** Unsaved text, which hides the file on disk until `closeOverlay`. The file need not exist. */
  setOverlay(path: string, text: string): void {
    this.files.setOverlay(path, text);
  }

  closeOverlay(path: string): void {
    this.files.closeOverlay(path);
  }

  /** A file's text as it was last checked. */
  text(path: string): string | undefined {
    return this.checker.text(this.files.key(path));
  }

  check(request: Request = {}, beforeStep?: () => void): Report {
    return finish(this.steps(request), beforeStep);
  }

  /**
   * Reading and checking in small steps, each of which yields its new problems, mostly none. These are provisional:
   * the returned report is the whole truth. The caller may pause between steps, or abandon the check at no loss.
   */
  *steps(request: Request = {}): Generator<readonly Problem[], Report> {
    yield* this.files.update();
    const keys = (paths?: readonly string[]): Set<string> | undefined =>
      paths && new Set(paths.map((path) => this.files.key(path)));
    const review = new Review(this.files, this.setup, this.origins, request.rules, keys(request.paths));
    const steps = this.checker.steps({ rules: review.rules, first: keys(request.first) });
    for (;;) {
      const step = steps.next();
      if (step.done) return review.report(step.value);
      yield review.preview(step.value);
    }
  }

  /**
   * Tries a problem's fixes in memory, in small steps, and returns those after which its finding is gone and no new one
   * appears. Finish it, or call its `return`, before the next check or proof.
   */
  *proof(problem: Problem): Generator<unknown, readonly Repair[]> {
    const finding = this.origins.get(problem);
    if (!finding) return [];
    const repairs = problem.fixes();
    const proven: boolean[] = [];
    for (const fix of finding.fixes()) proven.push(yield* this.checker.trial(finding, fix));
    return repairs.filter((_, index) => proven[index]);
  }

  /** The same fixes as offsets into texts under the root, each tried only when it is asked for. */
  *provenEdits(problem: Problem): Generator<Fix> {
    const finding = this.origins.get(problem);
    if (!finding) return;
    for (const fix of finding.fixes()) if (this.checker.repairs(finding, fix)) yield fix;
  }

  /** Adds a comment that suppresses a problem. Undefined for the note on an unused suppression. */
  suppression(problem: Problem, reason: string): Change | undefined {
    const finding = this.origins.get(problem);
    const text = finding && this.checker.text(finding.at.file);
    if (!finding || text === undefined) return undefined;
    return { path: join(this.root, finding.at.file), ...suppressionEdit(text, finding, reason) };
  }
}
