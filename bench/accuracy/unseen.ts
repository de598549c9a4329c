/** The verdicts on repositories that the rules had not seen, and their shares. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { readJsonFile } from "../../server/workspace/json-file";
import type { Revision } from "./clones";
import { shareTable } from "./shares";
import { type Site, SITE_FIELDS, TEXT, valueOrThrow } from "./verdicts";

interface Judged extends Site {
  readonly severity: "error" | "warning";
  /** `latent` is true only under a use that the project gives no sign of. */
  readonly verdict: "hazard" | "latent" | "false";
  readonly reason: string;
}

interface Round {
  readonly repositories: readonly (Revision & { readonly timedOut?: boolean; readonly findings: readonly Judged[] })[];
}

function objectOf(properties: object): object {
  return { type: "object", required: Object.keys(properties), properties };
}

const FINDING = objectOf({
  ...SITE_FIELDS,
  severity: { enum: ["error", "warning"] },
  verdict: { enum: ["hazard", "latent", "false"] },
  reason: TEXT,
});
const REPOSITORY = objectOf({ repository: TEXT, commit: TEXT, findings: { type: "array", items: FINDING } });
const ROUND = objectOf({ repositories: { type: "array", items: REPOSITORY } });

/** A table for each of the folder's files. */
export function describeRounds(folder: string): string {
  const describe = (name: string): string => {
    const path = join(folder, name);
    const { repositories } = valueOrThrow(path, readJsonFile<Round>(path, ROUND));
    const all = repositories.flatMap(({ findings }) => findings);
    const errors = all.filter(({ severity }) => severity === "error");
    const count = (findings: readonly Judged[], wanted: Judged["verdict"]): number =>
      findings.filter(({ verdict }) => verdict === wanted).length;
    const finished = repositories.filter(({ timedOut }) => !timedOut);
    const silent = finished.filter(({ findings }) => findings.length === 0);
    return [
      `${name}: ${repositories.length} repositories, ${finished.length} checked in time, ${silent.length} of those with no error or warning`,
      shareTable(
        ["Errors and warnings", "Hazards", "Precision"],
        all.map(({ rule, verdict }) => ({ rule, good: verdict === "hazard" })),
      ),
      `${count(all, "latent")} latent, ${count(all, "false")} false. Hazards among the errors: ${count(errors, "hazard")} of ${errors.length}.`,
    ].join("\n\n");
  };
  return readdirSync(folder).sort().map(describe).join("\n\n");
}
