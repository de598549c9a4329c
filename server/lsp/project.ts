import { userCache } from "../workspace/cache";
import type { Problem, Repair, Report, SetupError } from "../workspace/report";
import { Workspace } from "../workspace/workspace";
import { messageOf } from "./client";
import { Proofs } from "./proofs";

/** Where a project is. `lone` is its only file, if that lies outside every folder and project. */
export interface Site {
  readonly root: string;
  readonly lone?: string;
}

export interface ProjectEvents {
  /** The project has something to check, or no longer has. */
  changed(): void;
  failed(what: string, error: unknown): void;
}

const NOTHING: Report = { files: 0, problems: [], skipped: [], suppressed: 0, baselined: 0, nestedProjects: [] };

/** One workspace and the state of its check, which the scheduler advances and any change starts again. */
export class Project {
  /** Undefined until the first check ends. */
  report?: Report;
  /** What the cache held, and what the first check has found so far. */
  private readonly early = new Map<string, Problem>();
  /** The files that were opened or edited since the report, and their problems while the other files are checked. */
  private readonly edited = new Set<string>();
  private ahead?: readonly Problem[];
  /** When the user last opened or edited one of its files. */
  touched = 0;

  private workspace?: Workspace;
  private readonly overlays = new Map<string, string>();
  private run?: Generator<readonly Problem[], Report>;
  private dirty = true;
  /** Files were read since the last check. What follows mere typing is not worth caching. */
  private reread = false;
  private reading = 0;
  private queue: Promise<void> = Promise.resolve();
  private readonly proofs = new Proofs({
    steps: (problem) => this.proof(problem),
    failed: ({ rule, place }, error) => this.events.failed(`No fix for ${rule} in ${place.path}`, error),
  });

  constructor(
    readonly site: Site,
    private readonly events: ProjectEvents,
  ) {
    this.reload();
  }

  /** The report matches the files and the unsaved text. */
  get current(): boolean {
    return !this.dirty && this.reading === 0;
  }

  get runnable(): boolean {
    return (this.dirty || this.proofs.pending) && this.reading === 0;
  }

  problems(): readonly Problem[] {
    const { report, ahead, edited } = this;
    if (!report) return [...this.early.values()];
    return ahead ? [...report.problems.filter(({ place }) => !edited.has(place.path)), ...ahead] : report.problems;
  }

  setupErrors(): readonly SetupError[] {
    return this.workspace?.setupErrors() ?? [];
  }

  /** The files that shape the project. They need not exist, nor lie under its root. */
  inputs(): readonly string[] {
    return this.site.lone === undefined ? (this.workspace?.inputs() ?? []) : [];
  }

  isOpen(path: string): boolean {
    return this.overlays.has(path);
  }

  setText(path: string, text: string): void {
    this.overlays.set(path, text);
    this.edited.add(path);
    this.workspace?.setOverlay(path, text);
    for (const [key, problem] of this.early) if (problem.place.path === path) this.early.delete(key);
    this.touched = performance.now();
    this.restart();
  }

  close(path: string): void {
    this.overlays.delete(path);
    this.workspace?.closeOverlay(path);
    this.restart();
  }

  changedOnDisk(paths: readonly string[]): void {
    this.read(async () => (await this.workspace?.changedOnDisk(paths)) ?? false);
  }

  reload(): void {
    this.read(async () => {
      if (this.workspace) await this.workspace.reload();
      else await this.open();
      return true;
    });
  }

  /** Takes steps until `deadline`, and at least one. True if there are new results to publish. */
  advance(deadline: number): boolean {
    if (!this.dirty) {
      do this.proofs.step();
      while (this.proofs.pending && performance.now() < deadline);
      return false;
    }
    const known = this.early.size;
    const { ahead } = this;
    try {
      if (!this.workspace) return this.finish(this.report ?? NOTHING);
      this.run ??= this.check(this.workspace);
      do {
        const step = this.run.next();
        if (step.done) return this.finish(step.value);
        if (!this.report) for (const problem of step.value) this.early.set(placeKey(problem), problem);
      } while (performance.now() < deadline && this.ahead === ahead);
    } catch (error) {
      return this.fail(error);
    }
    return this.early.size > known || this.ahead !== ahead;
  }

  /** Whether a problem's fixes have been tried. If not, that is scheduled. Only while the project is `current`. */
  prove(problem: Problem): boolean {
    if (this.proofs.want(problem)) this.events.changed();
    return this.proofs.fixes(problem) !== undefined;
  }

  provenFixes(problem: Problem): readonly Repair[] {
    return this.proofs.fixes(problem) ?? [];
  }

  suppression(problem: Problem, reason: string): ReturnType<Workspace["suppression"]> {
    return this.workspace?.suppression(problem, reason);
  }

  /** Nothing unless the texts are those of the report: a fix that is being tried has changed them. */
  inspect(...args: Parameters<Workspace["inspect"]>): ReturnType<Workspace["inspect"]> | undefined {
    return this.current && !this.proofs.pending ? this.workspace?.inspect(...args) : undefined;
  }

  checkedText(path: string): string | undefined {
    return this.workspace?.text(path);
  }

  private *check(workspace: Workspace): Generator<readonly Problem[], Report> {
    if (!this.report) yield (yield* workspace.cached())?.problems ?? [];
    const { edited } = this;
    const ahead = (problems: readonly Problem[]): void => {
      if (this.report && edited.size > 0) this.ahead = problems.filter(({ place }) => edited.has(place.path));
    };
    const report = yield* workspace.steps({ first: [...edited], ahead });
    if (this.reread) workspace.remember();
    this.reread = false;
    return report;
  }

  private *proof(problem: Problem): Generator<unknown, readonly Repair[]> {
    return this.workspace ? yield* this.workspace.proof(problem) : [];
  }

  private async open(): Promise<void> {
    const { root, lone } = this.site;
    // A lone file is always open, and need not exist on disk, so its unsaved text is all there is to read.
    this.workspace = await Workspace.open(root, lone === undefined ? { cache: userCache() } : { only: [] });
    for (const [path, text] of this.overlays) this.workspace.setOverlay(path, text);
  }

  /** Runs one `task` at a time, with the check paused. The task says whether it changed anything. */
  private read(task: () => Promise<boolean>): void {
    this.reading++;
    this.queue = this.queue.then(async () => {
      try {
        if (await task()) {
          this.reread = true;
          this.restart();
        }
      } catch (error) {
        this.fail(error);
        this.restart();
      }
      this.reading--;
      this.events.changed();
    });
  }

  private restart(): void {
    this.proofs.abandon();
    this.run = this.ahead = undefined;
    this.dirty = true;
    this.events.changed();
  }

  private finish(report: Report): true {
    this.report = report;
    this.early.clear();
    this.edited.clear();
    this.run = this.ahead = undefined;
    this.dirty = false;
    return true;
  }

  /** Old findings would be at the wrong places, so they go. The next change tries again. */
  private fail(error: unknown): true {
    const path = this.site.lone ?? this.site.root;
    this.events.failed(`The check of ${path} failed`, error);
    const skipped = [{ path, reason: `the check failed: ${messageOf(error)}` }];
    return this.finish({ ...NOTHING, skipped, nestedProjects: this.report?.nestedProjects ?? [] });
  }
}

/** A check that starts again yields the same problems again. */
function placeKey({ rule, place }: Problem): string {
  return `${rule}:${place.start.line}:${place.start.column}:${place.path}`;
}
