import { dirname, join, resolve } from "node:path";
import { optionFilesOf } from "../../analysis/build/command-line";
import { isSource } from "../../analysis/file-kinds";
import { isWithin, relativePath } from "./paths";

/** Where in the project the response files that a build file names may be: beside it, or else in the root. */
export function optionFilesIn(root: string, buildFile: string, text: string): string[] {
  return [...new Set(optionFilesOf(text))]
    .filter((name) => !isSource(name) && !name.endsWith(".json"))
    .flatMap((name) => [resolve(dirname(join(root, buildFile)), name), resolve(root, name)])
    .filter((path) => isWithin(root, path))
    .map((path) => relativePath(root, path));
}
