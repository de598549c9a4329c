/** Derives a fixture's fixed arm with the product's own quick fix. */
import { createHash } from "node:crypto";
import type { Checker } from "../rules/checker-api";
import { applyEdits, editsByFile } from "../rules/edits";
import type { Finding } from "../rules/rule";
import { HARNESS, readSource } from "./catalog";
import type { Arm, Arms, CheckerFactory, Fixture } from "./types";

/** Far more than any fixture has findings. */
const MAX_FIXES = 20;

export function hashOf(parts: readonly string[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex");
}

/** Notes are left out: they claim no hazard, and they do not fail a check. */
function hazards(checker: Checker, rule: string): Finding[] {
  const { findings, skipped } = checker.check({ rules: [rule] });
  // Silence means nothing if the code was not analysed.
  if (skipped[0]) throw new Error(`${skipped[0].file} was not analysed: ${skipped[0].reason}`);
  return findings.filter((finding) => finding.severity !== "note");
}

function repair(checker: Checker, { rule, fix: kind }: Fixture): void {
  let findings = hazards(checker, rule);
  if (findings.length === 0) throw new Error(`${rule} does not flag the fixture`);
  for (let applied = 0; findings[0]; applied++) {
    if (applied === MAX_FIXES) throw new Error(`${rule} still reports after ${MAX_FIXES} "${kind}" fixes`);
    const fix = findings.flatMap((finding) => finding.fixes()).find((offered) => offered.kind === kind);
    if (!fix) throw new Error(`${rule} offers no "${kind}" fix for: ${findings[0].message}`);
    for (const [file, edits] of editsByFile(fix.edits)) {
      checker.setFile(file, applyEdits(checker.text(file) ?? "", edits));
    }
    findings = hazards(checker, rule);
  }
}

/** Rejects, with the cause, unless the rule flags the fixture and the named fix silences it. */
export async function generateArms(fixture: Fixture, createChecker: CheckerFactory): Promise<Arms> {
  const hazard: Arm = {
    source: readSource(fixture.folder, fixture.file),
    harness: readSource(fixture.folder, HARNESS),
  };
  const checker = await createChecker();
  checker.setFile(HARNESS, hazard.harness);
  checker.setFile(fixture.file, hazard.source);
  repair(checker, fixture);
  const fixed: Arm = { source: checker.text(fixture.file) ?? "", harness: checker.text(HARNESS) ?? "" };
  return { hazard, fixed, hash: hashOf([hazard.source, hazard.harness, fixed.source, fixed.harness]) };
}
