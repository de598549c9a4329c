/** What the checker found, in the cache. Severities, suppressions and the baseline are applied afresh to it. */
import type { Settings } from "../../analysis/settings";
import type { CheckResult } from "../../rules/checker-api";
import type { Finding, Fix } from "../../rules/rule";
import { buildId } from "./assets";
import { type Cache, digestOf } from "./cache";

/** All that decides a result. No path of the root is among it, so checkouts with equal texts share their results. */
export interface Question {
  readonly texts: ReadonlyMap<string, string>;
  readonly settings: Settings;
  readonly rules: readonly string[];
}

interface Stored extends Omit<CheckResult, "findings"> {
  readonly findings: readonly (Omit<Finding, "fixes"> & { readonly fixes?: readonly Fix[] })[];
}

/** The place of one question's result. Fixes can cost more than findings, so they are kept only where they are used. */
export class StoredResult {
  private readonly key: string;

  constructor(
    private readonly cache: Cache,
    { texts, settings, rules }: Question,
  ) {
    const files = [...texts.keys()].sort().flatMap((file) => [file, texts.get(file) ?? ""]);
    this.key = digestOf([buildId(), JSON.stringify([settings, rules.toSorted()]), ...files]);
  }

  read(withFixes: boolean): CheckResult | undefined {
    const stored = this.cache.get(this.key) as Stored | undefined;
    return stored && (!withFixes || stored.findings.every(({ fixes }) => fixes)) ? revive(stored) : undefined;
  }

  /** Returns the result as `read` will give it. */
  write(result: CheckResult, withFixes: boolean): CheckResult {
    const findings = result.findings.map((finding) => ({ ...finding, fixes: withFixes ? finding.fixes() : undefined }));
    const stored = { ...result, findings };
    if (withFixes || !this.read(false)) this.cache.set(this.key, stored);
    return revive(stored);
  }
}

function revive(stored: Stored): CheckResult {
  return { ...stored, findings: stored.findings.map((finding) => ({ ...finding, fixes: () => finding.fixes ?? [] })) };
}
