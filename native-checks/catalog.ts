/** Finds the fixtures in a folder. Each describes itself in its opening comment. */
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Fixture } from "./types";

export const HARNESS = "harness.h";
/** The one folder that is not named after a rule: it holds the runner's own programs. */
export const RUNNER_FOLDER = "runner";
const SOURCE = /\.(cu|cpp)$/;

/** Line ends are normalised, so that a checkout with CRLF has the same fixes and hashes. */
export function readSource(folder: string, file: string): string {
  return readFileSync(join(folder, file), "utf8").replace(/\r\n?/g, "\n");
}

function readFixture(folder: string, rule: string, name: string): Fixture {
  const file = `${rule}/${name}`;
  const comment = /^(\/\/.*\n)*/.exec(readSource(folder, file))?.[0] ?? "";
  const field = (key: string): string | undefined => new RegExp(`^// ${key}: (.+)$`, "m").exec(comment)?.[1]?.trim();
  const title = /^\/\/ (.+?)\.?\n/.exec(comment)?.[1];
  const fix = field("fix");
  const control = field("control");
  const gpus = field("gpus") ?? (name.endsWith(".cu") ? "1" : "0");
  if (!title || !fix) throw new Error(`${join(folder, file)} must open with a title comment and "// fix: KIND"`);
  if (!/^\d+$/.test(gpus)) throw new Error(`${join(folder, file)}: "gpus" must be a number, not "${gpus}"`);
  const [needs = [], libraries] = ["needs", "libraries"].map((key) => field(key)?.split(/[\s,]+/));
  const id = file.replace(SOURCE, "");
  const optional = { ...(libraries && { libraries }), ...(control && { control }) };
  return { id, rule, title, fix, folder, file, gpus: Number(gpus), needs, ...optional };
}

/** Ordered by id. */
export function listFixtures(fixturesFolder: string): Fixture[] {
  const folder = resolve(fixturesFolder);
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== RUNNER_FOLDER)
    .flatMap(({ name: rule }) =>
      readdirSync(join(folder, rule))
        .filter((name) => SOURCE.test(name))
        .map((name) => readFixture(folder, rule, name)),
    )
    .sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** Each name is a rule, a fixture's id or the last part of one. No names selects all. Throws on an unknown name. */
export function selectFixtures(fixtures: readonly Fixture[], names: readonly string[]): Fixture[] {
  const matches = (fixture: Fixture, name: string): boolean =>
    name === fixture.rule || name === fixture.id || `${fixture.rule}/${name}` === fixture.id;
  const unknown = names.find((name) => !fixtures.some((fixture) => matches(fixture, name)));
  if (unknown !== undefined) {
    throw new Error(`no rule or fixture is named "${unknown}"; "fencelint fixtures list" shows them`);
  }
  return fixtures.filter((fixture) => names.length === 0 || names.some((name) => matches(fixture, name)));
}

/** Completes "It needs ...". */
export function describeNeeds({ gpus, needs, libraries = [] }: Pick<Fixture, "gpus" | "needs" | "libraries">): string {
  if (gpus === 0) return "only a C++ compiler";
  const devices = gpus === 1 ? "a GPU" : `${gpus} GPUs`;
  return [...libraries, needs.length > 0 ? `${devices} with ${needs.join(" and ")}` : devices].join(" and ");
}
