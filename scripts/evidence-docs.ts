/** Rewrites the evidence sections of docs/fixtures.md and the rules' pages. With --check it only names stale ones. */
import { readFileSync, writeFileSync } from "node:fs";
import { format, resolveConfig } from "prettier";
import { listFixtures, loadEvidence, selectFixtures } from "../native-checks";
import { withEvidence } from "../native-checks/evidence-docs";
import { createChecker } from "../rules/checker";
import { loadGrammar, packagePath } from "../server/workspace/assets";

async function main(checkOnly: boolean): Promise<void> {
  const fixtures = listFixtures(packagePath("fixtures"));
  const evidence = await loadEvidence(fixtures, () => createChecker(loadGrammar()));
  const pages = new Map([["docs/fixtures.md", fixtures]]);
  for (const { rule } of fixtures) pages.set(`rules/${rule}/README.md`, selectFixtures(fixtures, [rule]));

  for (const [page, covered] of pages) {
    const filepath = packagePath(page);
    try {
      const old = readFileSync(filepath, "utf8").replaceAll("\r\n", "\n");
      const text = await format(withEvidence(old, covered, evidence), { ...(await resolveConfig(filepath)), filepath });
      if (text === old) continue;
      if (checkOnly) throw new Error('it is out of date; run "npx tsx scripts/evidence-docs.ts"');
      writeFileSync(filepath, text);
    } catch (error) {
      console.error(`${page}: ${(error as Error).message}`);
      process.exitCode = 1;
    }
  }
}

void main(process.argv.includes("--check"));
