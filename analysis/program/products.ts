/** What a file is built into, and whether the project offers that to anyone else. */
import type { Builds, Compilation } from "../build/builds";
import type { Memory } from "../facts/memory";
import type { Sources } from "../facts/sources";
import { isCython, isUnit } from "../file-kinds";
import { folderOf, isInside, nameOf } from "../paths";
import { auxiliaryPart, isTest, standsApart, vendoredPart } from "./folders";
import type { Names } from "./names";

const COMMENT = /#.*/g;
const STARTS_PROJECT = /^\s*project\s*\(/im;
const LINKS = /\btarget_link_libraries\s*\(([^)]*)\)/gi;
const HEADERS = String.raw`(\.(h|hh|hpp|hxx|cuh)\b|include|header)`;
/** In CMake, in Meson and in a recipe of Make. */
const INSTALLS_HEADERS = new RegExp(
  [
    String.raw`\binstall\s*\(\s*(EXPORT\b|(FILES|DIRECTORY)\b[^)]*${HEADERS}|TARGETS\b[^)]*\b(PUBLIC_HEADER|FILE_SET|EXPORT)\b)`,
    String.raw`\bgenerate_export_header\b`,
    String.raw`\binstall_headers\b|\binstall_subdir\s*\([^)]*${HEADERS}`,
    String.raw`^\t.*\b(install|cp)\b.*${HEADERS}`,
  ].join("|"),
  "im",
);
/** At the start of a command of CMake or Meson, or in the name of a target of Make. */
const SHARED = /^(shared_|\w+\s*\(\s*\S+\s+(SHARED|MODULE)\b)|^\S+\.(so|dll|dylib)\b/;
const MAKES_LIBRARY = /-shared\b|-lib\b|\bar\b|\bAR\b|library\s*\(/i;

export class Products {
  /** Whether a file is other people's code that only serves the project's own. */
  readonly isVendored: (file: string) => boolean;
  /** Whether a file is part of a program, so that what nothing calls is dead rather than exported. */
  readonly inProgram: (file: string) => boolean;
  private readonly instructions: (all: true) => readonly { readonly file: string; readonly text: string }[];
  private readonly installers: (all: true) => readonly string[];
  private readonly projects: (all: true) => readonly string[];
  private readonly ownPrograms: (all: true) => readonly Compilation[];

  constructor(
    private readonly sources: Sources,
    private readonly names: Names,
    private readonly builds: Builds,
    memory: Memory,
  ) {
    this.instructions = memory.remember(() =>
      sources
        .buildPaths()
        .filter((file) => !vendoredPart(file) && !isCython(file) && !file.endsWith(".json"))
        .map((file) => ({ file, text: (sources.text(file) ?? "").replace(COMMENT, "") })),
    );
    const matching = (pattern: RegExp): ((all: true) => readonly string[]) =>
      memory.remember(() => this.instructions(true).flatMap(({ file, text }) => (pattern.test(text) ? file : [])));
    this.installers = matching(INSTALLS_HEADERS);
    this.projects = matching(STARTS_PROJECT);
    this.ownPrograms = memory.remember(() =>
      sources
        .filesDefining("function", "main")
        .filter((file) => !auxiliaryPart(file) && !vendoredPart(file))
        .flatMap((file) => builds.compilations(file).filter(({ target }) => target?.kind === "program")),
    );
    const hasOwnCode = memory.remember(() => sources.paths().some((file) => isUnit(file) && !vendoredPart(file)));
    this.isVendored = memory.remember(
      (file: string) => vendoredPart(file) !== undefined && hasOwnCode(true) && !this.isPassedOn(file),
    );
    this.inProgram = memory.remember((file: string) => this.findInProgram(file));
  }

  /** Whether a file's project installs headers. What a project beside or inside it installs says nothing. */
  installsHeaders(file: string): boolean {
    const others = this.projects(true)
      .map(folderOf)
      .filter((folder) => !isInside(file, folder));
    return this.installers(true).some((installer) => !others.some((folder) => isInside(installer, folder)));
  }

  /** The compilation that puts a file into a library. Among tests only a shared one counts: others hold test code. */
  library(file: string): Compilation | undefined {
    const isShared = ({ at, target }: Compilation): boolean =>
      [target?.name, this.sources.text(at.file)?.slice(at.start)].some((text) => SHARED.test(text ?? ""));
    return this.builds
      .compilations(file)
      .find((compilation) => compilation.target?.kind === "library" && (!isTest(file) || isShared(compilation)));
  }

  /** A program of the project, and no test, example or tool, that a file ends up in. */
  programFed(file: string): string | undefined {
    const holders = new Set(this.builds.compilations(file).flatMap(({ targets }) => targets.map(({ name }) => name)));
    // A file's own reading leaves out the folders beside it, where the program may be.
    const links = (list: string): boolean =>
      [...(this.sources.text(list) ?? "").replace(COMMENT, "").matchAll(LINKS)].some(([, names = ""]) =>
        names.split(/[\s,]+/).some((name) => holders.has(name)),
      );
    return this.ownPrograms(true).find(({ target, at }) => holders.has(target?.name ?? "") || links(at.file))?.target
      ?.name;
  }

  private findInProgram(file: string): boolean {
    if (this.names.hasMain(file)) return true;
    if (this.library(file)) return false;
    if (auxiliaryPart(file) !== undefined || this.builds.compilations(file).some(({ target }) => target)) return true;
    // A recipe may compile it in a way that is not followed.
    const lists = (text = ""): boolean => text.includes(nameOf(file)) && !MAKES_LIBRARY.test(text);
    const recipes = new Set(isUnit(file) ? this.ownPrograms(true).map(({ at }) => at.file) : []);
    if ([...recipes].some((recipe) => isInside(file, folderOf(recipe)) && lists(this.sources.text(recipe))))
      return true;
    return this.sources
      .filesDefining("function", "main")
      .some((other) => folderOf(other) === folderOf(file) && !standsApart(other, file) && this.names.hasMain(other));
  }

  /** Whether the project installs a vendored library, or links it so that its own users get it too. */
  private isPassedOn(file: string): boolean {
    const name = this.library(file)?.target?.name.replace(/\W/g, "\\$&");
    if (name === undefined) return false;
    const passes = new RegExp(
      String.raw`(\binstall\s*\(\s*TARGETS|\btarget_link_libraries\s*\([^)]*\b(PUBLIC|INTERFACE))\s((?!PRIVATE)[^)])*\b${name}\b`,
    );
    return this.instructions(true).some(({ text }) => passes.test(text));
  }
}
