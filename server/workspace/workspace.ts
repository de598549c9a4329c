import { join, resolve } from "node:path";
import { Lines } from "../../analysis/facts/lines";
import { createChecker, finish } from "../../rules/checker";
import type { CheckResult, Checker } from "../../rules/checker-api";
import type { Finding } from "../../rules/rule";
import { loadGrammar } from "./assets";
import type { OldTexts } from "./history";
import type { Inspected } from "./inspection";
import { ProjectFiles } from "./project-files";
import type { Change, Problem, Repair, Report, SetupError } from "./report";
import { Review } from "./review";
import { DEFAULT_SETUP, type Setup, type SetupOptions, loadSetup } from "./setup";
import { type Question, StoredResult } from "./stored-results";
import { suppressionEdit } from "./suppressions";

export interface OpenOptions extends SetupOptions {
  /** Read only these files and folders under the root: for a lone file, or for paths outside any project. */
  readonly only?: readonly string[];
  /** Files and folders to read even if .gitignore names them. */
  readonly named?: readonly string[];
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
  /** In a large project, given the problems that are known once those files are done. The rest may add to them. */
  readonly ahead?: (problems: readonly Problem[]) => void;
  /** Picks what to report in place of `paths`, from the whole project's problems, those in the baseline included. */
  readonly select?: (problems: readonly Problem[]) => readonly Problem[];
  readonly progress?: (stage: "indexing" | "checking", done: number, total: number) => void;
}

/**
 * One project as both front ends see it. Every path in and out is absolute. Changes are only noted; the next check
 * does the reading, in steps. Abandon a running `steps` after any call that changes something, and after a `proof`.
 */
export class Workspace {
  private setup: Setup = DEFAULT_SETUP;
  private readonly files: ProjectFiles;
  private readonly origins = new WeakMap<Problem, Finding>();
  /** The last check, if it ran to its end and no text has been read since. */
  private last: { readonly rules: readonly string[]; readonly result: CheckResult } | undefined;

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
    this.files = new ProjectFiles(root, options.only, options.named);
  }

  /** While fencelint.json has errors, the last good configuration stays in force. */
  setupErrors(): readonly SetupError[] {
    return this.setup.errors;
  }

  /** Reads the configuration, the baseline and every file again. */
  async reload(): Promise<void> {
    this.setup = await loadSetup(this.root, this.setup, this.options);
    this.last = undefined;
    this.checker.configure(this.setup.config.settings);
    this.files.configure(this.setup.config);
  }

  /** The files that shape the project, such as its configuration. They need not exist, nor lie under the root. */
  inputs(): string[] {
    return [...this.setup.inputs, ...this.files.inputs()];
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

  /** Lets the next checks see the files as they once were. An empty map ends that. */
  suppose(texts: OldTexts): void {
    this.files.suppose(texts);
  }

  /** The path by which reports name a file or folder that may be reached through a link. */
  heldAt(path: string): string {
    return join(this.root, this.files.key(path));
  }

  /** A file's text as it was last checked. */
  text(path: string): string | undefined {
    return this.files.text(this.files.key(path));
  }

  check(request: Request = {}): Report {
    return finish(this.steps(request));
  }

  /** A check that reads and fills the cache. Its problems cannot be proven, and have fixes only on request. */
  checkOrRecall(request: Request, withFixes: boolean): Report {
    const review = finish(this.review(request));
    const stored = this.stored(review.rules);
    const known = stored?.read(withFixes);
    if (known) {
      this.last = { rules: review.rules, result: known };
      return review.report(known);
    }
    const result = finish(this.analysis(review, request));
    return review.report(stored?.write(result, withFixes) ?? result);
  }

  /** Reads the files in steps, and returns the report that the cache holds for them, if any. It may lack fixes. */
  *cached(request: Request = {}): Generator<readonly Problem[], Report | undefined> {
    const review = yield* this.review(request);
    const result = this.stored(review.rules)?.read(false);
    return result && review.report(result);
  }

  /** Puts the findings of the last check into the cache. */
  remember(): void {
    if (this.last) this.stored(this.last.rules)?.write(this.last.result, false);
  }

  /**
   * Reading and checking in small steps, each of which yields its new problems, mostly none. These are provisional:
   * the returned report is the whole truth. The caller may pause between steps, or abandon the check at no loss.
   */
  *steps(request: Request = {}): Generator<readonly Problem[], Report> {
    const review = yield* this.review(request);
    return review.report(yield* this.analysis(review, request));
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

  /** What is safe, flagged or unknown in a file, on a line or at a position. Only after a check, and outside a proof. */
  inspect(path: string, spot?: { readonly line: number; readonly column?: number }): Inspected {
    const file = this.files.key(path);
    const text = this.files.sources.has(file) ? this.files.text(file) : undefined;
    const review = new Review(this.files, this.setup, new WeakMap(), {});
    if (text === undefined) {
      const inspected = review.inspected(file, { items: [], remarks: [] }, []);
      return inspected.remarks.length > 0
        ? inspected
        : { items: [], remarks: ["it is not a source file of the project"] };
    }
    finish(this.files.send(this.checker));
    const lines = new Lines(text);
    const start = spot ? lines.start(spot.line) + (spot.column ?? 0) : 0;
    const end = spot
      ? Math.min(lines.start(spot.line + 1), spot.column === undefined ? Infinity : start + 1)
      : text.length;
    return review.inspected(file, this.checker.inspect({ file, start, end }, this.findings()), this.findings());
  }

  /** The finding behind a problem, whose fixes are offsets into texts under the root. */
  findingOf(problem: Problem): Finding | undefined {
    return this.origins.get(problem);
  }

  /** All that the last check found, whatever hides it from the user. */
  findings(): readonly Finding[] {
    return this.last?.result.findings ?? [];
  }

  /** The `masked` of the last check. */
  masked(): readonly string[] {
    return this.last?.result.masked ?? [];
  }

  /** Whether any text, as it was last checked, holds a name. */
  mentions(name: string): boolean {
    const word = new RegExp(`\\b${name}\\b`);
    for (const text of this.files.texts.values()) if (word.test(text)) return true;
    return false;
  }

  /** Adds a comment that suppresses a problem. Undefined for the note on an unused suppression. */
  suppression(problem: Problem, reason: string): Change | undefined {
    const finding = this.origins.get(problem);
    const text = finding && this.checker.text(finding.at.file);
    if (!finding || text === undefined) return undefined;
    return { path: join(this.root, finding.at.file), ...suppressionEdit(text, finding, reason) };
  }

  private *review(request: Request): Generator<readonly never[], Review> {
    this.last = undefined;
    yield* this.files.update();
    return new Review(this.files, this.setup, this.origins, request);
  }

  private *analysis(review: Review, { first, ahead, progress }: Request): Generator<readonly Problem[], CheckResult> {
    yield* this.files.send(this.checker, (done, total) => progress?.("indexing", done, total));
    const steps = this.checker.steps({
      rules: review.rules,
      first: first && new Set(first.map((path) => this.files.key(path))),
      ahead: ahead && ((findings): void => ahead(review.preview(findings))),
      progress: (done, total) => progress?.("checking", done, total),
    });
    let step = steps.next();
    for (; !step.done; step = steps.next()) yield review.preview(step.value);
    this.last = { rules: review.rules, result: step.value };
    return step.value;
  }

  private stored(rules: readonly string[]): StoredResult | undefined {
    const question: Question = { texts: this.files.texts, settings: this.setup.config.settings, rules };
    return this.options.cache && new StoredResult(this.options.cache, question);
  }
}
