/** How a project's files were at a commit, as far as they differ from the working tree. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isWanted } from "./discovery";
import { GitError, askGit, git, gitList } from "./git";
import { textOf } from "./read";

/** By path from the root. Undefined for a file that was not there, or is none that a check reads. */
export type OldTexts = ReadonlyMap<string, string | undefined>;

const SUBMODULE = "160000";
const LINK = "120000";
const NO_OBJECT = /^0+$/;

/** Throws a `GitError` that says what the user can do. */
export function textsAt(root: string, ref: string): OldTexts {
  return differences(root, treeOf(root, ref));
}

/** The same for a project inside another. A clone of its own has other commits, and is compared with its last. */
export function textsOfNested(outer: OldTexts, root: string, folder: string): OldTexts {
  const prefix = `${folder}/`;
  if (outer.has(prefix)) return textsAt(join(root, folder), "HEAD");
  return new Map(
    [...outer].flatMap(([path, text]) => (path.startsWith(prefix) ? [[path.slice(prefix.length), text]] : [])),
  );
}

function treeOf(folder: string, ref: string): string {
  const shallow = git(folder, ["rev-parse", "--is-shallow-repository"]).toString().startsWith("true");
  const resolve = (name: string): string | undefined =>
    askGit(folder, ["rev-parse", "--verify", "--quiet", "--end-of-options", name]);
  const object = resolve(ref);
  const commit = object && resolve(`${object}^{commit}`);
  if (commit && !commit.startsWith("^")) return commit;
  // The hook also runs before a repository's first commit.
  if (ref === "HEAD" && object === undefined) return emptyTree(folder);
  throw new GitError(
    shallow
      ? `this shallow clone has no commit "${ref}"; fetch it, or the whole history (git fetch --unshallow; fetch-depth: 0 in actions/checkout)`
      : `git knows no commit "${ref}"`,
  );
}

function emptyTree(folder: string): string {
  return git(folder, ["hash-object", "-t", "tree", "--stdin"], "").toString().trim();
}

function differences(folder: string, tree: string): OldTexts {
  const texts = new Map<string, string | undefined>();
  for (const path of gitList(folder, ["ls-files", "-z", "--others", "--exclude-standard"])) texts.set(path, undefined);
  const blobs = new Map<string, string>();
  const fields = gitList(folder, [
    "diff-index",
    "-z",
    "--relative",
    "--no-renames",
    "--ignore-submodules=none",
    tree,
    "--",
  ]);
  for (let index = 0; index < fields.length; index += 2) {
    const [oldMode, mode, id = ""] = (fields[index] ?? "").slice(1).split(" ");
    const path = fields[index + 1] ?? "";
    const inner = join(folder, path);
    if (mode === SUBMODULE && existsSync(join(inner, ".git"))) {
      const old = differences(inner, oldMode === SUBMODULE ? treeOf(inner, id) : emptyTree(inner));
      for (const [file, text] of old) texts.set(`${path}/${file}`, text);
    } else if (NO_OBJECT.test(id) || !isWanted(path)) texts.set(path, undefined);
    else if (oldMode !== LINK && oldMode !== SUBMODULE) blobs.set(path, id);
  }
  return new Map([...texts, ...readBlobs(folder, blobs)]);
}

function* readBlobs(folder: string, ids: ReadonlyMap<string, string>): Generator<[string, string | undefined]> {
  if (ids.size === 0) return;
  // Each answer is a line "ID blob SIZE", the contents and a line end.
  const output = git(folder, ["cat-file", "--batch"], `${[...ids.values()].join("\n")}\n`);
  let at = 0;
  for (const path of ids.keys()) {
    const start = output.indexOf("\n", at) + 1;
    const size = Number(output.toString("latin1", at, start).split(" ")[2]);
    if (Number.isNaN(size)) throw new GitError(`this clone lacks the old contents of ${path}`);
    const file = textOf(output.subarray(start, start + size));
    yield [path, "text" in file ? file.text : undefined];
    at = start + size + 1;
  }
}
