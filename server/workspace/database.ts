import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Discovery } from "./discovery";
import { compareText, relativePath } from "./paths";

const DATABASE = "compile_commands.json";

export function isDatabase(path: string): boolean {
  return basename(path).toLowerCase() === DATABASE;
}

/**
 * The project's compilation database, relative to the root. There is only ever one: a debug and a release build
 * together would make every file look as if it were compiled twice.
 */
export function chooseDatabase(root: string, configured: string | undefined, found: Discovery): string | undefined {
  if (configured !== undefined) {
    return relativePath(root, resolve(root, configured, configured.endsWith(".json") ? "" : DATABASE));
  }
  if (!found.folders.has("")) return [...found.files].find(isDatabase);
  const buildFolders = [...found.folders, ...found.pruned].filter((folder) => /^(cmake-)?build[^/]*$/i.test(folder));
  const usual = [DATABASE, ...buildFolders.sort(compareText).map((folder) => `${folder}/${DATABASE}`)];
  return usual.find((path) => existsSync(join(root, path))) ?? [...found.files].find(isDatabase);
}
