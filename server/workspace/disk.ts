/** Small questions about the user's files, so that the front ends do no I/O on them. */
import { lstatSync, readFileSync, realpathSync } from "node:fs";
import { isWithin, relativePath } from "./paths";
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

/** One name for a folder, whichever links lead to it. */
export function realFolder(folder: string): string {
  return realpathSync(folder);
}

/** Where a path's links lead, relative to `root`. Undefined if that is outside it, or nowhere. */
export function realPathIn(root: string, path: string): string | undefined {
  try {
    const [realRoot, real] = [realpathSync.native(root), realpathSync.native(path)];
    return isWithin(realRoot, real) ? relativePath(realRoot, real) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether a file is valid UTF-8 and holds just this text. */
export function holdsAsUtf8(path: string, text: string | undefined): boolean {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path)) === text;
  } catch {
    return false;
  }
}
