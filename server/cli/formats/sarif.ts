import { createHash } from "node:crypto";
import { isAbsolute, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { productVersion, ruleDoc } from "../../workspace/assets";
import type { Place, Problem, Repair } from "../../workspace/report";
import { RULE_NAMES, RULE_SUMMARIES } from "../../workspace/rule-names";
import type { Outcome } from "../outcome";
import { shownPath } from "../terminal";
import { toJson } from "./json";

const BASE = "%SRCROOT%";

export function formatSarif({ problems, skipped }: Outcome): string {
  const occurrences = new Map<string, number>();
  const run = {
    tool: {
      driver: { name: "fencelint", semanticVersion: productVersion(), rules: [...RULE_SUMMARIES].map(descriptor) },
    },
    originalUriBaseIds: { [BASE]: { uri: pathToFileURL(process.cwd() + sep).href } },
    columnKind: "utf16CodeUnits",
    newlineSequences: ["\r\n", "\n", "\r"],
    invocations: [
      {
        executionSuccessful: true,
        toolExecutionNotifications: skipped.map(({ path, reason }) => ({
          level: "warning",
          message: message(`Skipped: ${reason}`),
          locations: [{ physicalLocation: { artifactLocation: artifact(path) } }],
        })),
      },
    ],
    results: problems.map((problem) => result(problem, fingerprint(problem, occurrences))),
  };
  return toJson({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] });
}

function descriptor([id, summary]: [string, string]): object {
  const page = ruleDoc(id) ?? summary;
  return {
    id,
    shortDescription: message(summary),
    fullDescription: message(summary),
    help: { text: page, markdown: page },
  };
}

function result(problem: Problem, fingerprint: string): object {
  const fixes = problem.fixes().map(fix);
  return {
    ruleId: problem.rule,
    ruleIndex: RULE_NAMES.indexOf(problem.rule),
    level: problem.severity,
    message: message(`${problem.message}\n${problem.advice}`),
    locations: [location(problem.place)],
    relatedLocations: problem.related.map((step, index) => ({
      id: index + 1,
      ...location(step.place),
      message: message(step.message),
    })),
    ...(fixes.length > 0 && { fixes }),
    partialFingerprints: { "fencelint/v1": fingerprint },
  };
}

/** No line number goes in. Findings that are alike in all else are told apart by their order. */
function fingerprint(problem: Problem, occurrences: Map<string, number>): string {
  const { file, subject, code } = problem.identity();
  const hash = createHash("sha256").update([problem.rule, file, subject, code].join("\0")).digest("hex").slice(0, 32);
  const count = (occurrences.get(hash) ?? 0) + 1;
  occurrences.set(hash, count);
  return `${hash}:${count}`;
}

function fix({ title, changes }: Repair): object {
  const artifactChanges = [...new Set(changes.map(({ path }) => path))].map((path) => ({
    artifactLocation: artifact(path),
    replacements: changes
      .filter((change) => change.path === path)
      .map((change) => ({ deletedRegion: region(change), insertedContent: { text: change.text } })),
  }));
  return { description: message(title), artifactChanges };
}

function location(place: Place): object {
  return { physicalLocation: { artifactLocation: artifact(place.path), region: region(place) } };
}

function artifact(path: string): object {
  const shown = shownPath(path);
  // A reference that has a base may not climb out of it.
  if (shown.startsWith("../") || isAbsolute(shown))
    return { uri: pathToFileURL(path).href.replace(/[[\]^|]/g, encodeURIComponent) };
  return { uri: shown.split("/").map(encodeURIComponent).join("/"), uriBaseId: BASE };
}

function region({ start, end }: Place): object {
  return { startLine: start.line + 1, startColumn: start.column + 1, endLine: end.line + 1, endColumn: end.column + 1 };
}

/** In a SARIF message `{0}` is a placeholder and `[a](b)` a link, and the user's code can look like either. */
function message(text: string): { text: string } {
  const unlinked = text.includes("](") ? text.replace(/[[\]\\]/g, "\\$&") : text;
  return { text: unlinked.replace(/[{}]/g, "$&$&") };
}
