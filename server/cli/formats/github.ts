import type { Problem } from "../../workspace/report";
import type { Outcome } from "../outcome";
import { printable, shownPath, shownPlace } from "../terminal";

const COMMANDS = { error: "error", warning: "warning", note: "notice" } as const;

/** Workflow commands, which GitHub Actions shows as annotations on the lines. */
export function formatGithub({ problems, skipped }: Outcome): string {
  const skips = skipped.map(({ path, reason }) =>
    command("notice", { file: shownPath(path), title: "fencelint skipped this" }, [reason]),
  );
  return [...problems.map(annotation), ...skips].join("");
}

function annotation({ rule, severity, message, advice, related, place: { path, start, end } }: Problem): string {
  const properties = {
    file: shownPath(path),
    line: start.line + 1,
    endLine: end.line + 1,
    // GitHub takes columns only within one line.
    ...(start.line === end.line && { col: start.column + 1, endColumn: end.column + 1 }),
    title: `fencelint ${rule}`,
  };
  const evidence = related.map((step) => `${shownPlace(step.place)}: ${step.message}`);
  return command(COMMANDS[severity], properties, [message, ...evidence, advice]);
}

function command(name: string, properties: Record<string, string | number>, lines: readonly string[]): string {
  const pairs = Object.entries(properties).map(([key, value]) => `${key}=${escape(String(value), /[%\r\n:,]/g)}`);
  return `::${name} ${pairs.join(",")}::${escape(lines.map(printable).join("\n"), /[%\r\n]/g)}\n`;
}

function escape(text: string, special: RegExp): string {
  return printable(text.replace(special, encodeURIComponent));
}
