/** Compares what a check reports with the verdicts of those who read its findings. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type Parsed, readJsonFile } from "../../server/workspace/json-file";
import type { Revision } from "./clones";
import type { Trial } from "./shares";

export interface Site {
  readonly rule: string;
  readonly path: string;
  readonly line: number;
}

export interface Verdict extends Revision, Site {
  readonly verdict: "hazard" | "false-alarm";
  readonly reason: string;
}

export interface Reported extends Site {
  readonly severity: string;
  readonly message: string;
}

export interface Comparison {
  readonly appeared: readonly Reported[];
  readonly vanished: readonly Verdict[];
  /** One for each reported site. A site with no verdict counts against precision. */
  readonly trials: readonly Trial[];
}

export const TEXT = { type: "string", minLength: 1 };
export const SITE_FIELDS = { rule: TEXT, path: TEXT, line: { type: "integer", minimum: 1 } };
const FIELDS = {
  repository: TEXT,
  commit: TEXT,
  ...SITE_FIELDS,
  verdict: { enum: ["hazard", "false-alarm"] },
  reason: TEXT,
};
const SCHEMA = {
  type: "object",
  required: ["version", "verdicts"],
  properties: {
    verdicts: { type: "array", items: { type: "object", required: Object.keys(FIELDS), properties: FIELDS } },
  },
};

export function valueOrThrow<T>(path: string, parsed: Parsed<T>): T {
  if ("value" in parsed) return parsed.value;
  throw new Error(parsed.errors.map(({ place, message }) => `${path}:${place.start.line + 1}: ${message}`).join("\n"));
}

/** Every verdict in the folder's JSON files. One that belongs to none of the revisions is an error. */
export function readVerdicts(folder: string, revisions: readonly Revision[]): Verdict[] {
  const paths = readdirSync(folder).flatMap((name) => (name.endsWith(".json") ? [join(folder, name)] : []));
  return paths.flatMap((path) => {
    const { verdicts } = valueOrThrow(path, readJsonFile<{ verdicts: Verdict[] }>(path, SCHEMA));
    const stray = verdicts.find((verdict) => !revisions.some((revision) => isAt(verdict, revision)));
    if (stray) throw new Error(`${path}: ${stray.repository} at ${stray.commit} is not in repositories.json`);
    return verdicts;
  });
}

function isAt(verdict: Verdict, { repository, commit }: Revision): boolean {
  return verdict.repository === repository && verdict.commit === commit;
}

export function siteName({ rule, path, line }: Site): string {
  return `${path}:${line} ${rule}`;
}

/** Notes are left out, and one rule's findings on one line count once. */
export function compare(revision: Revision, findings: readonly Reported[], verdicts: readonly Verdict[]): Comparison {
  const bySite = <T extends Site>(sites: readonly T[]): Map<string, T> =>
    new Map(sites.map((site) => [siteName(site), site]));
  const found = bySite(findings.filter(({ severity }) => severity !== "note"));
  const judged = bySite(verdicts.filter((verdict) => isAt(verdict, revision)));
  return {
    appeared: [...found.values()].filter((finding) => !judged.has(siteName(finding))),
    vanished: [...judged.values()].filter((verdict) => !found.has(siteName(verdict))),
    trials: [...found].map(([name, { rule }]) => ({ rule, good: judged.get(name)?.verdict === "hazard" })),
  };
}
