import picomatch from "picomatch/posix";
import type { PathSet } from "./config";

/**
 * As in .gitignore: a glob with no inner slash matches at any depth, a folder stands for all under it, `!` takes
 * paths back out, and the last match wins. Paths are given from `base`, and globs from the folder that it starts in.
 */
export function pathSet(globs: readonly string[], base = ""): PathSet {
  const tests = globs.map((glob) => ({
    negated: glob.startsWith("!"),
    matches: picomatch(spellings(glob.replace(/^!/, "")), { dot: true }),
  }));
  const whole = (path: string): string => (base && path ? `${base}/${path}` : base || path);
  const has = (path: string): boolean => tests.findLast(({ matches }) => matches(whole(path)))?.negated === false;
  return { has, hasAllUnder: (folder) => !tests.some(({ negated }) => negated) && has(folder) };
}

function spellings(glob: string): string[] {
  // A backslash is a Windows separator, unless it escapes a bracket.
  const trimmed = glob.replace(/\\(?![[\](){}])/g, "/").replace(/\/+$/, "");
  if (trimmed === "" || trimmed === ".") return ["**"];
  const anchored = trimmed.includes("/") ? trimmed.replace(/^\.?\//, "") : `**/${trimmed}`;
  return [anchored, `${anchored}/**`];
}
