import { basename } from "node:path";
import { type CancellationToken, type Hover, type HoverParams, MarkupKind } from "vscode-languageserver/node";
import type { Problem } from "../workspace/report";
import { rangeOf } from "./documents";
import type { Fixtures } from "./fixtures";
import { escapeMarkdown } from "./markdown";
import { rulePageUri, ruleSummary } from "./rule-pages";
import type { Session } from "./session";

interface Style {
  readonly kind: MarkupKind;
  text(text: string): string;
  strong(text: string): string;
  link(label: string, uri: string): string;
}

const MARKDOWN: Style = {
  kind: MarkupKind.Markdown,
  text: escapeMarkdown,
  strong: (text) => `**${text}**`,
  link: (label, uri) => `[${label}](${uri})`,
};
const PLAIN: Style = {
  kind: MarkupKind.PlainText,
  text: (text) => text,
  strong: (text) => text,
  link: (label, uri) => `${label}: ${uri}`,
};

/** Explains the findings under the cursor, and cites what their rules' fixtures did on real hardware. */
export async function hover(
  session: Session,
  fixtures: Fixtures,
  { textDocument, position }: HoverParams,
  token: CancellationToken,
): Promise<Hover | null> {
  const here = { start: position, end: position };
  const found = await session.withProblems(textDocument.uri, here, token, (all) => all);
  if (!found[0]) return null;
  const { capabilities, options } = session.client;
  const formats = capabilities.textDocument?.hover?.contentFormat ?? [];
  const style = formats.flatMap((format) => [MARKDOWN, PLAIN].filter(({ kind }) => kind === format))[0] ?? PLAIN;
  const sections: string[] = [];
  for (const { problem } of found) {
    const evidence = await fixtures.recorded(problem.rule);
    sections.push(explain(problem, evidence, style, options.extension !== true));
  }
  return {
    contents: { kind: style.kind, value: sections.join("\n\n---\n\n") },
    range: rangeOf(found[0].problem.place),
  };
}

/** VS Code puts the diagnostic, its related places and its link in the same hover, so they are not repeated there. */
function explain(problem: Problem, evidence: ReadonlyMap<string, string>, style: Style, standalone: boolean): string {
  const list = (items: readonly string[]): string => items.map((item) => `- ${style.text(item)}`).join("\n");
  const summary = ruleSummary(problem.rule);
  const related = problem.related.map(
    ({ place, message }) => `${basename(place.path)}:${place.start.line + 1}: ${message}`,
  );
  const page = rulePageUri(problem.rule);
  const paragraphs = [
    style.strong(problem.rule) + (summary && `: ${style.text(summary)}`),
    standalone && style.text(problem.message),
    standalone && list(related),
    `${style.strong("What to do:")} ${style.text(problem.advice)}`,
    evidence.size > 0 && `${style.strong("Fixtures of this rule")} (recorded results, not a run of your code):`,
    list([...evidence].map(([id, sentence]) => `\`${basename(id)}\`: ${sentence}`)),
    standalone && page && style.link("The rule's page", page),
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}
