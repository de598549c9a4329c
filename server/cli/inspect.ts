import picocolors from "picocolors";
import { Lines } from "../../analysis/facts/lines";
import { userCache } from "../workspace/cache";
import { isFolder, whyMissing } from "../workspace/disk";
import { type Inspected, groundsOf } from "../workspace/inspection";
import { isWithin } from "../workspace/paths";
import { groupByProject } from "../workspace/projects";
import { findProjectRoot } from "../workspace/roots";
import { spotIn } from "./check-command";
import { startOf, toJson } from "./formats/json";
import { checkProject } from "./outcome";
import { withProgress } from "./progress";
import { UsageError, givenPath, printable, shownPath, shownPlace, wantsColour } from "./terminal";

export interface InspectOptions {
  readonly format: "text" | "json";
  readonly baseline?: string;
  readonly cache: boolean;
}

const COLOURS = { flagged: "red", unknown: "yellow", safe: "green" } as const;

export async function inspect(given: string, { format, baseline, cache }: InspectOptions): Promise<void> {
  const spot = whyMissing(given) === undefined ? undefined : spotIn(given);
  const name = spot?.path ?? given;
  const path = givenPath(name);
  const fault = whyMissing(name && path) ?? (isFolder(path) ? "it is a folder; name a file in it" : undefined);
  if (fault !== undefined) throw new UsageError(`cannot inspect "${name}": ${fault}`);
  // Outside any project the context is the working folder, as it is for a plain `check`.
  const context = findProjectRoot(path) === undefined && isWithin(process.cwd(), path) ? process.cwd() : path;
  const options = {
    baseline: baseline && givenPath(baseline),
    cache: cache ? userCache() : undefined,
    once: true,
    withoutFixes: true,
  };
  for (const target of groupByProject([context])) {
    const { workspace } = await withProgress((show) =>
      checkProject({ ...target, paths: [path] }, undefined, options, show),
    );
    const text = workspace.text(path);
    if (spot && text !== undefined && spot.line > new Lines(text).position(text.length).line + 1)
      throw new UsageError(`cannot inspect "${name}": it has no line ${spot.line}`);
    const inspected = workspace.inspect(path, spot && { line: spot.line - 1 });
    const where = shownPath(path) + (spot ? `:${spot.line}` : "");
    process.stdout.write(format === "json" ? asJson(inspected) : asText(inspected, where));
  }
}

function asText({ items, remarks }: Inspected, where: string): string {
  const paint = picocolors.createColors(wantsColour());
  const told = new Set<string>();
  const blocks = items.flatMap((item) => [
    `${paint.bold(`${printable(shownPlace(item.place))}: ${paint[COLOURS[item.verdict]](`${item.verdict}:`)}`)} ${printable(item.title)}`,
    ...groundsOf(
      item,
      ({ path, start }) => `${path === item.place.path ? "line " : `${shownPath(path)}:`}${start.line + 1}`,
      told,
    ).map((ground) => `    ${printable(ground)}`),
  ]);
  const counts = Object.keys(COLOURS).map(
    (verdict) => `${items.filter((item) => item.verdict === verdict).length} ${verdict}`,
  );
  const summary =
    items.length > 0 ? `\n${counts.join(", ")} in ${printable(where)}.` : `Nothing was seen in ${printable(where)}.`;
  return [...blocks, summary, ...remarks.map((remark) => `    ${printable(remark)}`), ""].join("\n");
}

function asJson({ items, remarks }: Inspected): string {
  return toJson({
    version: 1,
    items: items.map(({ kind, title, place, verdict, answers, flags, model, ...item }) => ({
      kind,
      title,
      ...startOf(place),
      function: item.function,
      verdict,
      answers: answers.map(({ safe, reason }) => ({ safe, reason })),
      findings: flags.map(({ problem: { rule, severity, message, place }, standing }) => ({
        rule,
        severity,
        message,
        ...startOf(place),
        standing,
      })),
      model,
    })),
    remarks,
  });
}
