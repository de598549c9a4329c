/** Picks the build files that can matter to a source file, and asks their readers about it. */
import type { Memory } from "../facts/memory";
import type { Range } from "../facts/span";
import { isUnit } from "../file-kinds";
import type { Builds, Compilation } from "./builds";
import { CMakeRun } from "./cmake/interpreter";
import { parseCMake } from "./cmake/parse";
import { PER_THREAD_FLAG } from "./command-line";
import { readDatabase } from "./database";
import { Makefile } from "./make/makefile";
import { Recipes } from "./make/recipes";
import { MesonRun } from "./meson/interpreter";
import { folderOf, isInside, nameOf } from "../paths";
import type { Options, Reading } from "./reading";
import { type BuildSources, Tree } from "./tree";

type System = "database" | "make" | "cmake" | "meson";

/** Reads the files named in a key, which holds one on each line. */
type Reader<R extends Reading> = Readonly<Record<Options, (key: string) => R>>;

export function createBuilds(sources: BuildSources, memory: Memory): Builds {
  const tree = new Tree(sources, memory);
  const reader = <R extends Reading>(read: (key: string, options: Options) => R): Reader<R> => ({
    default: memory.remember((key: string) => read(key, "default")),
    enabled: memory.remember((key: string) => read(key, "enabled")),
  });
  const parsed = memory.remember((file: string) => parseCMake(sources.text(file) ?? "", file));
  const database = memory.remember((file: string) => readDatabase(tree, file));
  const make = reader((root, options) => new Recipes(tree, root, new Makefile(tree, root, options)));
  const cmake = reader((lists, options) => new CMakeRun(tree, parsed, lists.split("\n"), options));
  const meson = reader((root, options) => new MesonRun(tree, root, options));

  /** The build files in a source's folder and above it, or in and above the folder of one that names it. */
  const relevant = memory.remember((path: string): readonly string[] => {
    const anchors = [path, ...tree.mentioning(path)];
    return sources
      .buildPaths()
      .filter((file) => systemOf(file) === "database" || anchors.some((anchor) => isInside(anchor, folderOf(file))))
      .sort((a, b) => folderOf(a).length - folderOf(b).length);
  });

  function* readings(path: string): Generator<Reading> {
    const files = (system: System): string[] => relevant(path).filter((file) => systemOf(file) === system);
    for (const file of files("database")) yield database(file);

    const makefiles = files("make");
    const roots = makefiles.filter((file) => /^(gnu)?makefile$/i.test(nameOf(file)));
    for (const root of roots.toReversed()) yield* variants(make, root);
    for (const file of makefiles) {
      const standsAlone = !roots.some((root) => isInside(file, folderOf(root)));
      if (standsAlone) yield* variants(make, file);
    }

    yield* projects(files("cmake"), (lists) => variants(cmake, lists.join("\n")));
    yield* projects(files("meson"), ([root = ""]) => variants(meson, root));
  }

  function* configurations(path: string): Generator<readonly Compilation[]> {
    for (const reading of readings(path)) {
      const list = reading.compilations(path);
      if (list.length > 0) yield list;
    }
  }

  const compilations = memory.remember((path: string) =>
    [...configurations(path)].reduce((best, list) => (rank(list) > rank(best) ? list : best), []),
  );

  const flags = memory.remember((): readonly Range[] =>
    sources.buildPaths().flatMap((file) => findFlag(file, sources.text(file) ?? "")),
  );

  const perThreadDefaultStream = memory.remember((path: string): Range | undefined => {
    const written = flags(undefined);
    if (written.length === 0) return undefined;
    const files = new Set([path]);
    for (const file of files) if (!isUnit(file)) for (const includer of sources.includers(file)) files.add(includer);
    const nearest = written.findLast((flag) => isInside(path, folderOf(flag.file)));
    let compiled = false;
    for (const file of [...files].filter(isUnit)) {
      const all = [...configurations(file)].flat();
      const at = all.find((compilation) => compilation.perThread)?.at;
      if (at) return written.find((flag) => flag.file === at.file) ?? nearest ?? at;
      compiled ||= all.length > 0;
    }
    // Where the rules cannot be followed, a flag counts for its whole folder.
    return compiled || systemOf(nearest?.file ?? "") === "database" ? undefined : nearest;
  });

  return { configurations, compilations, perThreadDefaultStream };
}

function systemOf(file: string): System | undefined {
  const name = nameOf(file);
  if (name.endsWith(".json")) return "database";
  if (name === "CMakeLists.txt") return "cmake";
  if (name === "meson.build") return "meson";
  return /^(gnu)?makefile|\.mk$/i.test(name) ? "make" : undefined;
}

function* variants<R extends Reading>(reader: Reader<R>, key: string): Generator<R> {
  const plain = reader.default(key);
  yield plain;
  if (plain.open) yield reader.enabled(key);
}

/** Reads from the outermost file. One that no configuration reaches from there starts a project of its own. */
function* projects(
  files: readonly string[],
  read: (files: readonly string[]) => Iterable<CMakeRun | MesonRun>,
): Generator<Reading> {
  let left = files;
  while (left[0] !== undefined) {
    const folder = folderOf(left[0]);
    const inside = left.filter((file) => isInside(file, folder));
    left = left.slice(1);
    for (const run of read(inside)) {
      yield run;
      left = left.filter((file) => !run.reached(file));
    }
  }
}

/** More compilations first; among equals, those that know their target. */
function rank(list: readonly Compilation[]): number {
  return list.length + (list[0]?.target ? 0.5 : 0);
}

/** The first flag for per-thread default streams that is not in a comment. */
function findFlag(file: string, text: string): Range[] {
  if (!text.includes("per-thread") && !text.includes("PER_THREAD")) return [];
  let start = 0;
  for (const line of text.split("\n")) {
    const flag = PER_THREAD_FLAG.exec(line.split("#", 1)[0] ?? "");
    if (flag) return [{ file, start: start + flag.index, end: start + flag.index + flag[0].length }];
    start += line.length + 1;
  }
  return [];
}
