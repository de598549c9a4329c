/** Checks whole repositories with the built command, and holds the findings to the verdicts. */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { packagePath } from "../../server/workspace/assets";
import { describeError } from "../../server/workspace/read";
import { findCheckout, type Revision } from "./clones";
import { shareTable, type Trial } from "./shares";
import { compare, type Reported, siteName, type Verdict } from "./verdicts";

function check(folder: string): Reported[] {
  const command = packagePath("dist", "fencelint.js");
  if (!existsSync(command)) throw new Error("run `npm run build` first");
  const { error, status, signal, stdout, stderr } = spawnSync(
    process.execPath,
    [command, "check", ".", "--format", "json"],
    { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 28 },
  );
  if (status !== 0 && status !== 1) throw new Error(`the check failed: ${error?.message ?? signal ?? stderr.trim()}`);
  return (JSON.parse(stdout) as { findings: Reported[] }).findings;
}

/** Prints the differences and the precision, and returns the exit code. */
export function measurePrecision(clones: string, revisions: readonly Revision[], verdicts: readonly Verdict[]): number {
  const all: Trial[] = [];
  let checked = 0;
  let differences = 0;
  for (const revision of revisions) {
    try {
      const { appeared, vanished, trials } = compare(revision, check(findCheckout(clones, revision)), verdicts);
      console.log(
        `${revision.repository}: ${trials.length} found, ${appeared.length} appeared, ${vanished.length} vanished`,
      );
      for (const finding of appeared) console.log(`  appeared ${siteName(finding)}: ${finding.message}`);
      for (const verdict of vanished) console.log(`  vanished ${siteName(verdict)} (${verdict.verdict})`);
      all.push(...trials);
      differences += appeared.length + vanished.length;
      checked++;
    } catch (error) {
      console.log(`${revision.repository}: not checked: ${describeError(error)}`);
    }
  }
  console.log(`\n${checked} of ${revisions.length} repositories checked. A finding with no verdict counts as wrong.\n`);
  console.log(shareTable(["Errors and warnings", "Hazards", "Precision"], all));
  return checked < revisions.length ? 2 : Number(differences > 0);
}
