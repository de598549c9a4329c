/** Finds the flag that gives each thread its own default stream, and the files that it applies to. */
import type { Range } from "../facts/span";
import { isCython, isUnit } from "../file-kinds";
import { folderOf, isInside, nameOf } from "../paths";
import type { Builds, Compilation } from "./builds";
import { PER_THREAD_FLAG, optionFilesOf } from "./command-line";
import { isInterpreted, systemOf } from "./systems";
import type { Tree } from "./tree";

/** A flag in a file that no reader interprets, such as a response file, setup.py, a Bazel file or a .vcxproj. */
interface Loose {
  readonly at: Range;
  /** Its own file, and the build files that name that one. */
  readonly holders: readonly string[];
  /** A command that a reader can follow takes it as a response file. */
  readonly followed: boolean;
}

/** Files that other build files load by name. */
const LOADED = /\.(bzl|props)$/i;
const HOST_UNIT = /\.(c|cc|cpp|cxx)$/i;
const COMPILES_AS_CUDA = /\bLANGUAGE\s+CUDA\b|-x[\s=;]*cu\b|CUDA_SOURCE_PROPERTY_FORMAT|nvcc_wrapper/;

export function perThreadStreams(
  tree: Tree,
  configurations: Builds["configurations"],
): Builds["perThreadDefaultStream"] {
  const { sources, memory } = tree;
  const flags = memory.remember((): readonly Range[] =>
    sources.buildPaths().flatMap((file) => (isCython(file) ? [] : findFlag(file, sources.text(file) ?? ""))),
  );
  const looseFlags = memory.remember((): readonly Loose[] =>
    flags(undefined)
      .filter(({ file }) => !isInterpreted(file))
      .map((at) => {
        const users = sources.buildPaths().filter((file) => {
          const text = file === at.file ? "" : (sources.text(file) ?? "");
          return LOADED.test(at.file)
            ? text.includes(nameOf(at.file))
            : optionFilesOf(text).some((name) => names(name, at.file));
        });
        const holders = [at.file, ...users.filter((file) => systemOf(file) !== "database")];
        return { at, holders, followed: users.some(isInterpreted) };
      }),
  );

  // CMake gives nvcc and its options only the files that are CUDA by their ending, unless a list says otherwise.
  const sparesHostFiles = memory.remember(
    (): boolean =>
      flags(undefined).every(
        ({ file, start }) => systemOf(file) === "cmake" && sources.text(file)?.startsWith("--default", start),
      ) && !sources.buildPaths().some((file) => COMPILES_AS_CUDA.test(sources.text(file) ?? "")),
  );

  return (path) => {
    if (flags(undefined).length === 0 || (HOST_UNIT.test(path) && sparesHostFiles(undefined))) return undefined;
    const written = flags(undefined).filter(({ file }) => isInterpreted(file));
    const files = new Set([path]);
    for (const file of files) if (!isUnit(file)) for (const includer of sources.includers(file)) files.add(includer);
    const nearest = written.findLast((flag) => isInside(path, folderOf(flag.file)));
    const all: Compilation[] = [];
    for (const file of [...files].filter(isUnit)) {
      const own = [...configurations(file)].flat();
      const at = own.find((compilation) => compilation.perThread)?.at;
      if (at) return written.find((flag) => flag.file === at.file) ?? nearest ?? at;
      all.push(...own);
    }
    // Where the rules cannot be followed, a flag counts for its whole folder, and for the files that are named beside it.
    const loose = looseFlags(undefined).find(({ at, holders, followed }) =>
      followed && all.length > 0
        ? all.some(({ optionFiles }) => optionFiles.some((name) => names(name, at.file)))
        : [...files].some((file) =>
            holders.some((holder) => isInside(file, folderOf(holder)) || tree.mentioning(file).includes(holder)),
          ),
    );
    return loose?.at ?? (all.length > 0 || systemOf(nearest?.file ?? "") === "database" ? undefined : nearest);
  };
}

/** Whether a path as a command has it, from some folder, may be this file. */
function names(written: string, file: string): boolean {
  const end = `/${written.replace(/^(\.*\/)+/, "")}`;
  return `/${file}`.endsWith(end) || (written.startsWith("/") && end.endsWith(`/${file}`));
}

/** The first flag that is not in a comment. */
function findFlag(file: string, text: string): Range[] {
  if (!text.includes("per-thread") && !text.includes("PER_THREAD")) return [];
  const comments = /\.(vcxproj|props)$/i.test(file) ? /<!--[^]*?(?:-->|$)/g : /#.*/g;
  const code = file.endsWith(".json") ? text : text.replace(comments, (comment) => " ".repeat(comment.length));
  const flag = PER_THREAD_FLAG.exec(code);
  return flag ? [{ file, start: flag.index, end: flag.index + flag[0].length }] : [];
}
