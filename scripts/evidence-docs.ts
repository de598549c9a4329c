/** Rewrites the evidence section of docs/fixtures.md. With --check it only says whether that is stale. */
import { readFileSync, writeFileSync } from "node:fs";
import { format, resolveConfig } from "prettier";
import { listFixtures, loadEvidence } from "../native-checks";
import { withEvidence } from "../native-checks/evidence-docs";
import { createChecker } from "../rules/checker";
import { loadGrammar, packagePath } from "../server/workspace/assets";

const PAGE = "docs/fixtures.md";

async function main(checkOnly: boolean): Promise<void> {
  const fixtures = listFixtures(packagePath("fixtures"));
  const evidence = await loadEvidence(fixtures, () => createChecker(loadGrammar()));
  const filepath = packagePath(PAGE);
  const old = readFileSync(filepath, "utf8").replaceAll("\r\n", "\n");
  const text = await format(withEvidence(old, fixtures, evidence), { ...(await resolveConfig(filepath)), filepath });
  if (text === old) return;
  if (checkOnly) throw new Error('it is out of date; run "npx tsx scripts/evidence-docs.ts"');
  writeFileSync(filepath, text);
}

main(process.argv.includes("--check")).catch((error: unknown) => {
  console.error(`${PAGE}: ${(error as Error).message}`);
  process.exitCode = 1;
});
