import type { Position, Range } from "vscode-languageserver/node";
import { groundsOf } from "../workspace/inspection";
import { rangeOf } from "./documents";
import { lineName } from "./links";
import type { Session } from "./session";

export interface Markup {
  text(text: string): string;
  strong(text: string): string;
}

/**
 * What `fencelint inspect` says of the GPU calls under the cursor. Nothing while the project is busy: editors hold back
 * other servers' hovers until all have answered.
 */
export function inspection(
  { documents, projects }: Session,
  uri: string,
  { line, character }: Position,
  style: Markup,
): { readonly value: string; readonly range: Range } | undefined {
  const path = documents.path(uri);
  if (path === undefined) return undefined;
  projects.passOnChanges();
  const items = projects.ownerOf(path)?.inspect(path, { line, column: character })?.items ?? [];
  const calls = items.filter(({ kind }) => !["symbol", "stream", "event", "code"].includes(kind));
  const sections = calls.map((item) => {
    const grounds = groundsOf(item, lineName).map((ground) => `- ${style.text(ground)}`);
    return `${style.strong(`fencelint: ${item.verdict}`)}: ${style.text(item.title)}\n\n${grounds.join("\n")}`;
  });
  return calls[0] && { value: sections.join("\n\n---\n\n"), range: rangeOf(calls[0].place) };
}
