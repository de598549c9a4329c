import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { checkerWith, loadCases } from "../test/support/cases";
import { compileAll, compilers } from "../test/support/compile";
import { needs } from "../test/support/tools";
import { applyEdits, editsByFile } from "./edits";
import { RULES } from "./index";

/** Cases that do not compile even before a fix. A fix must add no error to theirs. */
const FRAGMENTS = { "copy-then-launch/tbb-lambda.cu": "it needs TBB's headers" };

const MOST_ROUNDS = 20;
const MINUTES = 60_000;

const cases = loadCases().filter(({ marks }) => marks.some(({ kind }) => kind === "expect"));

const failing = (checker) => checker.check().findings.filter(({ severity }) => severity !== "note");

function applied(files, fix) {
  const changed = [...editsByFile(fix.edits)].map(([path, edits]) => [path, applyEdits(files[path], edits)]);
  return { ...files, ...Object.fromEntries(changed) };
}

/** Every fix of every finding, applied by itself. */
async function tryFixes(files) {
  const checker = await checkerWith(files);
  const offered = checker.check().findings.flatMap((finding) => finding.fixes().map((fix) => ({ finding, fix })));
  return offered.map(({ finding, fix }) => ({
    title: fix.title,
    rule: finding.severity === "note" ? undefined : finding.rule,
    repairs: checker.repairs(finding, fix),
    files: applied(files, fix),
  }));
}

/** The files once no finding has a preferred fix left. */
async function settle(original) {
  const checker = await checkerWith(original);
  for (let [files, round] = [original, 0]; round < MOST_ROUNDS; round++) {
    const [fix] = failing(checker).flatMap((finding) => finding.fixes());
    if (!fix) return files;
    files = applied(files, fix);
    for (const [path, text] of Object.entries(files)) checker.setFile(path, text);
  }
  throw new Error(`fixes are still offered after ${MOST_ROUNDS} rounds`);
}

const results = new Map();
function resultOf({ id, files }) {
  if (!results.has(id)) results.set(id, Promise.all([tryFixes(files), settle(files)]));
  return results.get(id);
}

const withCrlf = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll("\n", "\r\n")]));

describe("each fix removes its finding, adds none, converges and keeps CRLF", () => {
  it.each(cases.map((each) => [each.id, each]))("%s", async (_, each) => {
    const [tried, settled] = await resultOf(each);
    expect(tried.filter(({ repairs }) => !repairs).map(({ title }) => title)).toEqual([]);
    const crlf = await tryFixes(withCrlf(each.files));
    expect(crlf.map(({ files }) => files)).toEqual(tried.map(({ files }) => withCrlf(files)));
    expect(crlf.every(({ repairs }) => repairs)).toBe(true);
    expect(await settle(settled)).toEqual(settled);
  });
});

it(
  "offers a fix in at least 80% of the flagged cases, and in some of each rule",
  { timeout: 5 * MINUTES },
  async () => {
    const without = [];
    for (const each of cases) if (!(await resultOf(each))[0].some(({ rule }) => rule)) without.push(each);
    expect(without.length / cases.length, without.map(({ id }) => id).join("\n")).toBeLessThanOrEqual(0.2);
    const fixed = cases.filter((each) => !without.includes(each)).map(({ rule }) => rule);
    expect(new Set(fixed)).toEqual(new Set(RULES.map(({ id }) => id)));
  },
);

const available = Object.entries(compilers).map(([name, path]) => needs(name, path));

describe.runIf(available.every(Boolean))("fixed code compiles (HIP and SYCL against stand-in headers)", () => {
  const errors = new Map();
  const wording = (line) => line.replace(/^.*?error[^:]*: /, "");

  beforeAll(async () => {
    const projects = [];
    for (const each of cases) {
      const [tried, settled] = await resultOf(each);
      const versions = new Map([...tried.map(({ files }) => files), settled].map((it) => [JSON.stringify(it), it]));
      versions.delete(JSON.stringify(each.files));
      projects.push(...[...versions.values()].map((files) => ({ key: each.id, files })));
      if (each.id in FRAGMENTS) projects.push({ key: `original ${each.id}`, files: each.files });
    }
    const folder = mkdtempSync(join(tmpdir(), "fencelint-fixes-"));
    try {
      const found = await compileAll(
        folder,
        projects.map(({ files }) => files),
      );
      projects.forEach(({ key }, index) => errors.set(key, [...(errors.get(key) ?? []), ...found[index]]));
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }, 20 * MINUTES);

  it.for(cases.map(({ id }) => id))("%s", (id, { skip }) => {
    skip(!errors.has(id), "no fix is offered");
    const before = (errors.get(`original ${id}`) ?? []).map(wording);
    expect(before.length > 0, "it is listed as a fragment only if it does not compile").toBe(id in FRAGMENTS);
    expect(errors.get(id).filter((line) => !before.includes(wording(line)))).toEqual([]);
  });
});
