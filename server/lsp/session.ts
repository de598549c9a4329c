import { type CancellationToken, LSPErrorCodes, type Range, ResponseError } from "vscode-languageserver/node";
import { isWithin } from "../workspace/paths";
import type { Problem } from "../workspace/report";
import { Activity } from "./activity";
import { type Client, unlessCancelled } from "./client";
import { Diagnostics } from "./diagnostics";
import { Documents, pathOf, rangeOf } from "./documents";
import type { Project } from "./project";
import { Projects } from "./projects";
import type { FindingAt, Status } from "./protocol";
import { Scheduler } from "./scheduler";
import { Watchers } from "./watchers";

export interface Found {
  readonly project: Project;
  readonly problem: Problem;
}

/** The server's state for one client, and the loop that keeps the client's diagnostics up to date. */
export class Session {
  readonly documents: Documents = new Documents((path) => this.projects.heldAt(path));
  readonly projects: Projects;
  readonly diagnostics: Diagnostics;
  readonly watchers: Watchers;
  private readonly activity: Activity;
  private readonly scheduler: Scheduler;
  private readonly nested = new WeakMap<Project, string>();

  constructor(readonly client: Client) {
    this.projects = new Projects(this.documents, {
      changed: () => this.scheduler.wake(),
      failed: (what, error) => client.logFailure(what, error),
      arranged: () => this.arranged(),
    });
    this.diagnostics = new Diagnostics(client, this.documents, this.projects);
    this.watchers = new Watchers(client);
    this.activity = new Activity(client, this.documents, this.projects);
    this.scheduler = new Scheduler({
      projects: () => (client.running ? this.projects.all() : []),
      progressed: (project) => this.progressed(project),
      busy: () => this.activity.busy(),
      idle: () => this.activity.idle(),
    });
  }

  async settled(token: CancellationToken): Promise<Status> {
    this.projects.passOnChanges();
    const allCurrent = (): boolean => this.projects.all().every(({ current }) => current);
    await this.when(allCurrent, token);
    return this.activity.status();
  }

  /**
   * Calls `use` with the problems that touch a range, at a moment when their project is current and each is `prepared`.
   * Those that need no preparing are given as soon as they are shown, so as not to wait for a long first check.
   * Fails with ContentModified if the document changes first, because the range then means something else.
   */
  async withProblems<T>(
    uri: string,
    range: Range,
    token: CancellationToken,
    use: (found: Found[]) => T,
    prepared?: (found: Found) => boolean,
  ): Promise<T> {
    const path = this.documents.path(uri);
    if (path === undefined) return use([]);
    const inFile = (): Found[] => {
      const project = this.projects.ownerOf(path);
      return project?.problems().flatMap((problem) => (problem.place.path === path ? { project, problem } : [])) ?? [];
    };
    // Editors hold back other servers' hovers and actions until all have answered, so a clean file must not wait.
    if (inFile().length === 0) return use([]);
    this.projects.passOnChanges();
    const version = this.documents.version(path);
    const start = this.documents.clamp(path, range.start, this.projects.ownerOf(path)?.checkedText(path));
    const here = (): Found[] => inFile().filter(({ problem }) => touch(rangeOf(problem.place), { ...range, start }));
    const modified = (): boolean => this.documents.version(path) !== version;
    const ready = (): boolean =>
      token.isCancellationRequested ||
      modified() ||
      (!prepared && here().some(({ project }) => !project.report)) ||
      (this.projects.ownerOf(path)?.current !== false && here().every((found) => prepared?.(found) ?? true));
    do await this.when(ready, token);
    while (!ready());
    if (modified()) throw new ResponseError(LSPErrorCodes.ContentModified, "the document has changed");
    return use(here());
  }

  withFindings<T>({ uri, range, rule }: FindingAt, token: CancellationToken, use: (found: Found[]) => T): Promise<T> {
    return this.withProblems(uri, range, token, (found) =>
      use(found.filter(({ problem }) => rule === undefined || problem.rule === rule)),
    );
  }

  /** How the extension names a problem when it asks for it again. */
  findingAt({ place, rule }: Problem): FindingAt {
    const { uri, range } = this.documents.location(place);
    return { uri, range: { start: range.start, end: range.start }, rule };
  }

  /** No check runs after `shutdown`, so the requests that wait for one fail. */
  answerWaiting(): void {
    this.scheduler.wake();
  }

  private async when(ready: () => boolean, token: CancellationToken): Promise<void> {
    await unlessCancelled(
      this.scheduler.when(() => !this.client.running || ready()),
      token,
    );
    if (!this.client.running) throw new ResponseError(LSPErrorCodes.RequestFailed, "the server has shut down");
  }

  private progressed(project: Project): void {
    this.diagnostics.publish(project);
    if (project.current) this.watch();
    const nested = project.report?.nestedProjects.join("\0") ?? "";
    if (nested === (this.nested.get(project) ?? "")) return;
    this.nested.set(project, nested);
    this.projects.arrange();
  }

  private arranged(): void {
    this.diagnostics.prune();
    this.watch();
    this.scheduler.wake();
  }

  private watch(): void {
    const outside = (path: string): boolean => !this.projects.inFolders(path);
    const roots = this.projects.all().flatMap(({ site }) => (site.lone === undefined ? [site.root] : []));
    const open = [...this.documents.all()].flatMap(({ content }) => pathOf(content.uri) ?? []);
    const files = [...open, ...this.projects.all().flatMap((project) => project.inputs())];
    const single = files.filter((file) => outside(file) && !roots.some((root) => isWithin(root, file)));
    this.watchers.watchOutside(roots.filter(outside), single);
  }
}

function touch(a: Range, b: Range): boolean {
  const startsBy = ({ start }: Range, { end }: Range): boolean =>
    start.line < end.line || (start.line === end.line && start.character <= end.character);
  return startsBy(a, b) && startsBy(b, a);
}
