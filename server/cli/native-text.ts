/** The layout that `fixtures` and `shake` share. */
import { printable } from "./terminal";

const PLOT_WIDTH = 60;

export function block(heading: string, lines: readonly string[]): string {
  const body = lines.flatMap((line) => line.split("\n")).map((line) => `  ${printable(line.replaceAll("\t", " "))}\n`);
  return `${printable(heading)}\n${body.join("")}`;
}

/** One mark for each run, in order: "x" for one that went wrong. */
export function plot(label: string, wrong: readonly boolean[], summary: string): string[] {
  const marks = wrong.map((isWrong) => (isWrong ? "x" : ".")).join("");
  const rows = marks.match(new RegExp(`.{1,${PLOT_WIDTH}}`, "g")) ?? [];
  return rows.map((row, index) => (index === 0 ? `${label.padEnd(8)}${row}  ${summary}` : " ".repeat(8) + row));
}
