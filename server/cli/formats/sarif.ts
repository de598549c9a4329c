import { createHash } from "node:crypto";
import { isAbsolute, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { Lines, type Position } from "../../../analysis/facts/lines";
import { productVersion, ruleDoc } from "../../workspace/assets";
import { changesByFile } from "../../workspace/changes";
import type { Change, Place, Problem, Race, Repair, Skipped } from "../../workspace/report";
import { RULE_NAMES, RULE_SUMMARIES } from "../../workspace/rule-names";
import type { Outcome } from "../outcome";
import { printable, shownPath } from "../terminal";
import { toJson } from "./json";
import { lineHashes } from "./line-hashes";

const BASE = "%SRCROOT%";
const MAX_RELATED = 10;
/** A fix with more changes than this, which many findings share, goes with the first of them alone. */
const LARGE_FIX = 20;

/** What the results so far have used. */
interface Seen {
  readonly fingerprints: Map<string, number>;
  readonly lineHashes: Map<string, (line: number) => string>;
  readonly largeFixes: Set<string>;
}

/** `refused` are the files that could not take their fixes, which fails the run. */
export function formatSarif(outcome: Outcome, refused: readonly Skipped[] = []): string {
  const { problems, skipped } = outcome;
  const seen: Seen = { fingerprints: new Map(), lineHashes: new Map(), largeFixes: new Set() };
  const run = {
    tool: {
      driver: { name: "fencelint", semanticVersion: productVersion(), rules: [...RULE_SUMMARIES].map(descriptor) },
    },
    originalUriBaseIds: { [BASE]: { uri: fileUri(process.cwd() + sep) } },
    columnKind: "utf16CodeUnits",
    newlineSequences: ["\r\n", "\n", "\r"],
    invocations: [
      {
        executionSuccessful: refused.length === 0,
        toolExecutionNotifications: [
          ...skipped.map(({ path, reason }) => notification("warning", `Skipped: ${reason}`, path)),
          ...refused.map(({ path, reason }) => notification("error", `Cannot fix: ${reason}`, path)),
        ],
      },
    ],
    results: problems.map((problem) => result(problem, seen, outcome)),
  };
  return toJson({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] });
}

function notification(level: "warning" | "error", text: string, path: string): object {
  return { level, message: message(text), locations: [{ physicalLocation: { artifactLocation: artifact(path) } }] };
}

function descriptor([id, summary]: [string, string]): object {
  const page = ruleDoc(id) ?? summary;
  // SARIF allows no formatting in plain text.
  const plain = page.replace(/^(#+ |```.*\r?\n)/gm, "");
  return {
    id,
    shortDescription: message(summary),
    fullDescription: message(summary),
    help: { ...message(plain), markdown: doubleBraces(page) },
  };
}

function result(problem: Problem, seen: Seen, outcome: Outcome): object {
  const { path, start } = problem.place;
  const hashes = seen.lineHashes.get(path) ?? lineHashes(outcome.text(path) ?? "");
  seen.lineHashes.set(path, hashes);
  const related = problem.related.slice(0, MAX_RELATED);
  const fixes = problem
    .fixes()
    .filter((repair) => !isRepeated(repair, seen))
    .map((repair) => fix(repair, outcome));
  return {
    ruleId: problem.rule,
    ruleIndex: RULE_NAMES.indexOf(problem.rule),
    level: problem.severity,
    message: linkedMessage(problem, related),
    locations: [location(problem.place)],
    relatedLocations: related.map((step, index) => ({ id: index + 1, ...explained(step) })),
    ...(problem.race && { codeFlows: [codeFlow(problem.race)] }),
    ...(!problem.race && related.length > 0 && { codeFlows: [flowOf([problem, ...related])] }),
    ...(fixes.length > 0 && { fixes }),
    partialFingerprints: {
      primaryLocationLineHash: hashes(start.line),
      "fencelint/v1": fingerprint(problem, seen.fingerprints),
    },
  };
}

/** GitHub shows a related location only where the message links it. */
function linkedMessage(problem: Problem, related: Problem["related"]): { text: string } {
  const links = related.map(({ place, message: words }, index) => {
    const name = escapeBrackets(printable(`${shownPath(place.path)}:${place.start.line + 1}`));
    return `[${doubleBraces(name)}](${index + 1}): ${message(words).text}`;
  });
  const more = problem.related.length - related.length;
  const head = message(`${problem.message}\n${problem.advice}`).text;
  return { text: [head, ...links, ...(more > 0 ? [`And ${more} more places.`] : [])].join("\n") };
}

/** One flow for all the lanes: viewers show several flows as alternatives, which would hide the order. */
function codeFlow({ steps, missing }: Race): object {
  const flow = flowOf(steps.map(({ lane, place, label }) => ({ place, message: `${lane}: ${label}` })));
  return {
    message: message(`Missing: step ${missing.first + 1} before step ${missing.then + 1}. ${missing.label}`),
    ...flow,
  };
}

function flowOf(steps: Problem["related"]): object {
  return { threadFlows: [{ locations: steps.map((step) => ({ location: explained(step) })) }] };
}

function explained(step: Problem["related"][number]): object {
  return { ...location(step.place), message: message(step.message) };
}

function isRepeated({ changes }: Repair, { largeFixes }: Seen): boolean {
  return changes.length > LARGE_FIX && largeFixes.size === largeFixes.add(JSON.stringify(changes)).size;
}

/** No line number goes in. Findings that are alike in all else are told apart by their order. */
function fingerprint(problem: Problem, occurrences: Map<string, number>): string {
  const { file, subject, code } = problem.identity();
  const hash = createHash("sha256").update([problem.rule, file, subject, code].join("\0")).digest("hex").slice(0, 32);
  const count = (occurrences.get(hash) ?? 0) + 1;
  occurrences.set(hash, count);
  return `${hash}:${count}`;
}

function fix({ title, changes }: Repair, outcome: Outcome): object {
  const artifactChanges = [...changesByFile(changes)].map(([path, own]) => {
    const text = outcome.text(path) ?? "";
    return { artifactLocation: artifact(path), replacements: own.map((change) => replacement(change, text)) };
  });
  return { description: message(title), artifactChanges };
}

function replacement(change: Change, text: string): object {
  const start = pastLastLine(change.start, text);
  const deletedRegion = region(start ? { ...change, start, end: start } : change);
  return { deletedRegion, insertedContent: { text: change.text } };
}

/** In SARIF no line follows the last line end: the end of such a file is a column past that line end. */
function pastLastLine({ line, column }: Position, text: string): Position | undefined {
  if (line === 0 || column > 0) return undefined;
  const lines = new Lines(text);
  return lines.start(line) < text.length ? undefined : { line: line - 1, column: text.length - lines.start(line - 1) };
}

function location(place: Place): object {
  return { physicalLocation: { artifactLocation: artifact(place.path), region: region(place) } };
}

function artifact(path: string): object {
  const shown = shownPath(path);
  // A reference that has a base may not climb out of it.
  if (`${shown}/`.startsWith("../") || isAbsolute(shown)) return { uri: fileUri(path) };
  return { uri: shown.split("/").map(encodeURIComponent).join("/"), uriBaseId: BASE };
}

/** Early releases of Node 20 leave these characters as they are. */
function fileUri(path: string): string {
  return pathToFileURL(path).href.replace(/[[\]^|]/g, encodeURIComponent);
}

function region({ start, end }: Place): object {
  return { startLine: start.line + 1, startColumn: start.column + 1, endLine: end.line + 1, endColumn: end.column + 1 };
}

/** In a SARIF message `{0}` is a placeholder and `[a](b)` a link, and the user's code can look like either. */
function message(text: string): { text: string } {
  return { text: doubleBraces(text.includes("](") ? escapeBrackets(text) : text) };
}

function escapeBrackets(text: string): string {
  return text.replace(/[[\]\\]/g, "\\$&");
}

function doubleBraces(text: string): string {
  return text.replace(/[{}]/g, "$&$&");
}
