/** The words that both front ends use. They hold names from the user's program: show them as text. */
import type { Count, Culprit, ShakeProgress, Site } from "./types";

/** A framework's kernel can have a page of template arguments. */
const MAX_NAME = 120;

function cut(name: string): string {
  return name.length > MAX_NAME ? `${name.slice(0, MAX_NAME)}...` : name;
}

/** Such as "the launch of scale in step". It leaves out where the site is. */
export function describeSite({ call, kernel, function: owner }: Site): string {
  const what = kernel === undefined ? `the call to ${call}` : `the launch of ${cut(kernel)}`;
  return owner === undefined ? what : `${what} in ${cut(owner)}`;
}

export function describeCulprit(culprit: Culprit): string {
  const share = ({ failed, runs }: Count): string => `${failed} of ${runs}`;
  const delay = culprit.delay === "hold" ? "Holding the stream" : "Pausing the thread";
  const without = culprit.without.runs > 0 ? `, and ${share(culprit.without)} without that` : "";
  const doubt = culprit.needed ? "" : " That does not show that this site matters.";
  return `${delay} before ${describeSite(culprit)}: ${share(culprit.with)} runs failed${without}.${doubt}`;
}

export function describeProgress(progress: ShakeProgress): string {
  if (progress.stage === "building") return "building the library";
  if (progress.stage === "surveying") return "listing the call sites";
  if (progress.stage === "narrowing") return `exposed; trying ${progress.sites} of the call sites`;
  const shaken = progress.runs.filter(({ arm }) => arm === "shaken");
  const failed = shaken.filter(({ failure }) => failure !== undefined);
  return `${failed.length} of ${shaken.length} shaken runs failed`;
}
