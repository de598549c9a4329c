import { dirname, isAbsolute, relative, sep } from "node:path";

/** From `folder` to `path`, with forward slashes; "" for the folder itself. */
export function relativePath(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, "/");
}

/** Whether `path` is `folder` or lies under it. Both are absolute. */
export function isWithin(folder: string, path: string): boolean {
  const way = relativePath(folder, path);
  return way !== ".." && !way.startsWith("../") && !isAbsolute(way);
}

/** The folders that hold a path relative to a project's root: "", "a" and "a/b" for "a/b/c". */
export function foldersOf(path: string): string[] {
  const folders = [""];
  for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) folders.push(path.slice(0, end));
  return folders;
}

/** An absolute path, then each folder above it. */
export function* upwards(path: string): Generator<string> {
  yield path;
  if (dirname(path) !== path) yield* upwards(dirname(path));
}

/** By UTF-16 units, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
