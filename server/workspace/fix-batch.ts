/** Which fixes can be tried in one check, because none of them can change what another does. */
import { isUnit } from "../../analysis/file-kinds";
import type { Finding, Fix } from "../../rules/rule";

const NAME = /\b[A-Za-z_]\w*/g;

export interface Attempt {
  readonly finding: Finding;
  readonly fix: Fix;
}

/** The files that hold a finding or its evidence. */
export function filesOf({ at, related, merged = [] }: Finding): string[] {
  return [at, ...[...related, ...merged].map((other) => other.at)].map(({ file }) => file);
}

export function footprint({ finding, fix }: Attempt): string[] {
  return [...filesOf(finding), ...fix.edits.map(({ file }) => file)];
}

export class Batch {
  private readonly files = new Set<string>();
  /** The names in the admitted fixes, each with its `privateDeclaration`. */
  private readonly names = new Map<string, string | undefined>();
  private readonly mentioned = new Map<string, boolean>();

  constructor(private readonly project: { mentions(name: string): boolean }) {}

  touches(files: readonly string[]): boolean {
    return files.some((file) => this.files.has(file));
  }

  /** Adds an attempt, unless it shares a file or a new name with an earlier one. */
  admit(attempt: Attempt): boolean {
    if (this.touches(footprint(attempt))) return false;
    const { edits } = attempt.fix;
    const names = [...new Set(edits.flatMap(({ text }) => text.match(NAME) ?? []))];
    if (names.some((name) => this.clashes(name, attempt.fix))) return false;
    for (const file of footprint(attempt)) this.files.add(file);
    for (const name of names) this.names.set(name, privateDeclaration(name, attempt.fix));
    return true;
  }

  /** A fix picks names that the project lacks, so two that are worked out side by side may pick the same. */
  private clashes(name: string, fix: Fix): boolean {
    if (!this.names.has(name)) return false;
    const declared = this.names.get(name);
    if (declared !== undefined && declared === privateDeclaration(name, fix)) return false;
    if (!this.mentioned.has(name)) this.mentioned.set(name, this.project.mentions(name));
    return !this.mentioned.get(name);
  }
}

/** The words in which a fix declares a static or a struct outside any header. Several units may hold those. */
function privateDeclaration(name: string, { edits }: Fix): string | undefined {
  if (!edits.every(({ file }) => isUnit(file))) return undefined;
  const declaration = new RegExp(`\\bstatic\\b[^;{}=]*\\b${name}\\b[^;]*;|\\bstruct\\s+${name}\\s*\\{[^}]*\\}`);
  return edits.map(({ text }) => declaration.exec(text)?.[0]).find((words) => words !== undefined);
}
