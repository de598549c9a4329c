/** How near files are to each other, and what their folders say about them. */

/** The number of leading folders that two paths share; a half more when they stand in the same one. */
export function nearness(a: string, b: string): number {
  let shared = 0;
  let index = 0;
  for (; index < a.length && a[index] === b[index]; index++) if (a[index] === "/") shared++;
  return a.includes("/", index) || b.includes("/", index) ? shared : shared + 0.5;
}

/** Files in groups of equal nearness to `from`, nearest first. */
export function byNearness(files: readonly string[], from: string): string[][] {
  const groups = new Map<number, string[]>();
  for (const file of files) {
    const score = nearness(file, from);
    const group = groups.get(score);
    if (group) group.push(file);
    else groups.set(score, [file]);
  }
  return [...groups].sort(([a], [b]) => b - a).map(([, group]) => group);
}

const AUXILIARY =
  "(unit_?|perf_?|g)?(tests?|testing|examples?|samples?|demos?|tools?|bench(es|marks?)?|perf|tutorials?)";
const AUXILIARY_FOLDER = new RegExp(`^(.*/)?${AUXILIARY}/`, "i");
const TEST_FOLDER = /(^|\/)(unit_?|g)?tests?\//i;
const VENDORED_FOLDER = /^(.*?\/)?((third|3rd)[_-]?party|vendor(ed|s)?|extern(als?)?|_?deps|subprojects|submodules)\//i;
const AUXILIARY_FILE = new RegExp(`(^|/)(${AUXILIARY}([_-][^/]*)?|[^/]*[_-]${AUXILIARY})\\.\\w+$`, "i");

/** The folder of tests, examples or tools that a file stands in, or the file itself if its name marks it as one. */
export function auxiliaryPart(path: string): string | undefined {
  return AUXILIARY_FOLDER.exec(path)?.[0] ?? (AUXILIARY_FILE.test(path) ? path : undefined);
}

/** Whether one file is a test, an example or a tool that the other does not belong to. */
export function standsApart(user: string, used: string): boolean {
  const part = auxiliaryPart(user);
  return part !== undefined && !used.startsWith(part);
}

export function isTest(file: string): boolean {
  return TEST_FOLDER.test(file);
}

/** Whether a file is in a folder of tests, and another is no test or tool, so that the first is not linked into it. */
export function isTestOf(file: string, other: string): boolean {
  return isTest(file) && auxiliaryPart(other) === undefined;
}

/** The folder of other people's code that a file stands in. */
export function vendoredPart(path: string): string | undefined {
  return VENDORED_FOLDER.exec(path)?.[0];
}

export function isPublicHeader(path: string): boolean {
  return /(^|\/)(include|public|api)\//i.test(path);
}
