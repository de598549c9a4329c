/** The result of `shake` as text for a terminal. */
import { type Culprit, describeCulprit, type ShakeResult, type Suspect } from "../../native-checks";
import { block, plot } from "./native-text";
import type { ShakeFlags } from "./shake-action";
import { shownPath } from "./terminal";

const SAME_OUTPUT_CAVEAT =
  "Delays can also change timings, autotuning and floating-point atomic sums. Output that shows those differs with no race.";

function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function findingLine({ rule, message, chain: [place] }: Suspect, needed: boolean): string {
  const where = place ? ` at ${shownPath(place.path)}:${place.line}` : "";
  return `${needed ? "This confirms" : "It is part of"} the ${rule} finding${where}: ${message}`;
}

function culpritText(culprit: Culprit): string {
  const { path, line = 0, module, offset, findings, needed } = culprit;
  const unmatched =
    path === undefined
      ? "It has no debug information. Build with -g for its line, and to match it with the findings of check."
      : "No finding of check has this site in its chain.";
  return block(path === undefined ? `${shownPath(module)}+${offset}` : `${shownPath(path)}:${line}`, [
    describeCulprit(culprit),
    ...(findings.length > 0 ? findings.map((finding) => findingLine(finding, needed)) : [unmatched]),
  ]);
}

function replayLine(token: string, command: readonly string[], flags: ShakeFlags): string {
  const { sameOutput, timeout, launcher, nvcc, cache } = flags;
  const valued = Object.entries({ timeout, launcher, nvcc, cache, replay: token });
  const options = valued.flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, String(value)]));
  return ["fencelint", "shake", ...(sameOutput ? ["--same-output"] : []), ...options, "--", ...command]
    .map(quoted)
    .join(" ");
}

export function shakeText(result: ShakeResult, command: readonly string[], flags: ShakeFlags): string {
  const { verdict, reason, exposure } = result;
  const plots = (["plain", "shaken"] as const).flatMap((arm) => {
    const failed = result.runs.filter((run) => run.arm === arm).map((run) => run.failure !== undefined);
    return plot(arm, failed, `${result[arm].failed}/${result[arm].runs} failed`);
  });
  const caveat = flags.sameOutput && result.shaken.failed > 0 ? [SAME_OUTPUT_CAVEAT] : [];
  const blocks = [block(verdict === "none" ? "no verdict" : verdict, [...plots, reason, ...caveat])];
  if (exposure) {
    blocks.push(
      ...exposure.sites.map(culpritText),
      block(`The command ${exposure.failure}:`, [exposure.output || "(it printed nothing)"]),
      block("To see whether a fix works:", [replayLine(exposure.token, command, flags)]),
    );
  }
  return blocks.join("\n");
}
