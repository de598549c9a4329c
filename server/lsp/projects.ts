import { basename, dirname, extname, join } from "node:path";
import { realPathIn, whyMissing } from "../workspace/disk";
import { isWithin, upwards } from "../workspace/paths";
import { CONFIG_FILE, findProjectRoot } from "../workspace/roots";
import { type Documents, type OpenDocument, isLeftOver } from "./documents";
import { Project, type ProjectEvents, type Site } from "./project";
import type { Root } from "./protocol";

/** Some clients report a branch switch one file at a time. */
const BATCH_MS = 25;

/**
 * Decides which projects exist and which one a file belongs to. The roots are those that the command line would
 * choose, so the two agree; projects share nothing.
 */
export class Projects {
  private folders: readonly string[] = [];
  private projects = new Map<string, Project>();
  private owners = new Map<string, Project>();
  private readonly changes = new Set<string>();
  private batch?: NodeJS.Timeout;

  constructor(
    private readonly documents: Documents,
    private readonly events: ProjectEvents & { arranged(): void },
  ) {}

  all(): Project[] {
    return [...this.projects.values()];
  }

  changeFolders(added: readonly string[], removed: readonly string[]): void {
    const kept = this.folders.filter((folder) => !removed.includes(folder));
    // Longest first, so that the first folder that holds a file is the innermost.
    this.folders = [...kept, ...added].sort((a, b) => b.length - a.length);
    this.arrange();
  }

  inFolders(path: string): boolean {
    return this.folderOf(path) !== undefined;
  }

  /** The projects that the opened folders belong to. */
  roots(): Root[] {
    return [...new Set(this.folders.map((folder) => findProjectRoot(folder) ?? folder))].map((root) => {
      const configs = [...upwards(root)].map((folder) => join(folder, CONFIG_FILE));
      return { root, config: configs.find((path) => !whyMissing(path)) ?? join(root, CONFIG_FILE) };
    });
  }

  /** The path by which its project knows a file that may be reached through a link. */
  heldAt(path: string): string {
    const { root } = this.siteOf(path);
    const own = realPathIn(root, path);
    return own !== undefined && extname(own) === extname(path) ? join(root, own) : path;
  }

  ownerOf(path: string): Project | undefined {
    return this.owners.get(path) ?? this.projects.get(keyOf(this.siteOf(path)));
  }

  /** A project may reach above the opened folders. That part is context, and is shown only where it is open. */
  shows(project: Project, path: string): boolean {
    if (project.isOpen(path)) return true;
    const folder = this.folderOf(path);
    const { root } = project.site;
    return folder !== undefined && (isWithin(folder, root) || findProjectRoot(folder) === root);
  }

  edited(document: OpenDocument): void {
    this.owners.get(document.path)?.setText(document.path, document.content.getText());
    if (this.isMisplaced(document)) this.arrange();
  }

  changedOnDisk(paths: readonly string[]): void {
    for (const path of paths) this.changes.add(path);
    this.batch ??= setTimeout(() => this.passOnChanges(), BATCH_MS);
  }

  /** Hands the collected changes on disk to the projects now. */
  passOnChanges(): void {
    clearTimeout(this.batch);
    this.batch = undefined;
    const paths = [...this.changes];
    this.changes.clear();
    if (paths.length === 0) return;
    for (const project of this.projects.values()) {
      if (project.site.lone === undefined) project.changedOnDisk(paths);
    }
    const rootsChanged = paths.some((path) => [CONFIG_FILE, ".git"].includes(basename(path)));
    if (rootsChanged || [...this.documents.all()].some((document) => this.isMisplaced(document))) this.arrange();
  }

  reload(): void {
    for (const project of this.projects.values()) project.reload();
    this.arrange();
  }

  /** Creates and drops projects to match the folders, the projects nested in them and the open documents. */
  arrange(): void {
    const projects = new Map<string, Project>();
    const keep = (site: Site): Project => {
      const key = keyOf(site);
      const project = projects.get(key) ?? this.projects.get(key) ?? new Project(site, this.events);
      projects.set(key, project);
      return project;
    };
    for (const { root } of this.roots()) keep({ root });
    for (const project of projects.values()) {
      for (const root of project.report?.nestedProjects ?? []) if (this.inFolders(root)) keep({ root });
    }

    const owners = new Map<string, Project>();
    for (const document of this.documents.all()) {
      if (isLeftOver(document)) continue;
      const { path, content } = document;
      const owner = keep(this.siteOf(path));
      owners.set(path, owner);
      if (!owner.isOpen(path)) owner.setText(path, content.getText());
    }
    for (const [path, owner] of this.owners) if (owners.get(path) !== owner) owner.close(path);

    this.projects = projects;
    this.owners = owners;
    this.events.arranged();
  }

  /** It is in a project and should have left, or the reverse. */
  private isMisplaced(document: OpenDocument): boolean {
    return this.owners.has(document.path) === isLeftOver(document);
  }

  private folderOf(path: string): string | undefined {
    return this.folders.find((folder) => isWithin(folder, path));
  }

  private siteOf(path: string): Site {
    const root = findProjectRoot(dirname(path)) ?? this.folderOf(path);
    return root === undefined ? { root: dirname(path), lone: path } : { root };
  }
}

function keyOf({ root, lone }: Site): string {
  return lone ?? root;
}
