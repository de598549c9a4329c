/** Small questions about the user's files, so that the front ends do no I/O on them. */
import { lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { relative, resolve } from "node:path";
import { isWithin, relativePath, upwards } from "./paths";
import { describeError } from "./read";

/** Why there is nothing at a path, or undefined if there is something. A dangling link counts as something. */
export function whyMissing(path: string): string | undefined {
  try {
    lstatSync(path);
    return undefined;
  } catch (error) {
    return describeError(error);
  }
}

/** One name for a file or folder, whichever links lead to it. Undefined if they lead nowhere. */
export function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

/** Where a path's links lead, relative to `root`. Undefined if that is outside it, or nowhere. */
export function realPathIn(root: string, path: string): string | undefined {
  const [realRoot, real] = [root, path].map(realPath);
  return realRoot && real && isWithin(realRoot, real) ? relativePath(realRoot, real) : undefined;
}

/** An absolute path that goes through a link to `folder`, or to a folder above or under it, spelled without that link. */
export function spelledFrom(folder: string, path: string): string {
  const home = realPath(folder);
  if (home === undefined || isWithin(folder, path)) return path;
  const steps = [...upwards(path)].flatMap((step) => {
    const real = realPath(step);
    return real === undefined ? [] : { real, rest: relative(step, path) };
  });
  const best = steps.findLast(({ real }) => isWithin(home, real)) ?? steps.find(({ real }) => isWithin(real, home));
  return best ? resolve(folder, relative(home, best.real), best.rest) : path;
}

/** Whether a file is valid UTF-8 and holds just this text. */
export function holdsAsUtf8(path: string, text: string | undefined): boolean {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path)) === text;
  } catch {
    return false;
  }
}

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}
