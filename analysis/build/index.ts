/** Picks the build files that can matter to a source file, and asks their readers about it. */
import type { Memory } from "../facts/memory";
import type { Builds, Compilation } from "./builds";
import { CMakeRun } from "./cmake/interpreter";
import { parseCMake } from "./cmake/parse";
import { readDatabase } from "./database";
import { Makefile } from "./make/makefile";
import { Recipes } from "./make/recipes";
import { MesonRun } from "./meson/interpreter";
import { folderOf, isInside, nameOf } from "../paths";
import { perThreadStreams } from "./per-thread";
import type { Options, Reading } from "./reading";
import { type System, isInterpreted, systemOf } from "./systems";
import { type BuildSources, Tree } from "./tree";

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
    const anchors = [path, ...tree.mentioning(path).filter(isInterpreted)];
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

  const perThreadDefaultStream = memory.remember(perThreadStreams(tree, configurations));

  return { configurations, compilations, perThreadDefaultStream };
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
