import { basename } from "node:path";
import { type CancellationToken, type Hover, type HoverParams, MarkupKind } from "vscode-languageserver/node";
import type { Problem } from "../workspace/report";
import { rangeOf } from "./documents";
import type { Fixtures } from "./fixtures";
import { type Markup, inspection } from "./inspection";
import { commandLink, lineName } from "./links";
import { escapeMarkdown } from "./markdown";
import { rulePageUri, ruleSummary } from "./rule-pages";
import type { Session } from "./session";

interface Style extends Markup {
  readonly kind: MarkupKind;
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
  const { capabilities, options } = session.client;
  const formats = capabilities.textDocument?.hover?.contentFormat ?? [];
  const style = formats.flatMap((format) => [MARKDOWN, PLAIN].filter(({ kind }) => kind === format))[0] ?? PLAIN;
  if (!found[0]) {
    const answer = inspection(session, textDocument.uri, position, style);
    return answer ? { contents: { kind: style.kind, value: answer.value }, range: answer.range } : null;
  }
  const sections: string[] = [];
  for (const { problem } of found) {
    const evidence = await fixtures.recorded(problem.rule);
    const picture = commandLink("fencelint.showPicture", session.findingAt(problem));
    // The link comes first, because VS Code shows only the top of a long hover.
    const link = options.extension && problem.race ? `${style.link("Show a picture of this race", picture)}\n\n` : "";
    sections.push(link + explain(problem, options.extension ? [] : inWords(problem, style), evidence, style));
  }
  return {
    contents: { kind: style.kind, value: sections.join("\n\n---\n\n") },
    range: rangeOf(found[0].problem.place),
  };
}

function explain(
  problem: Problem,
  details: readonly (string | undefined)[],
  evidence: ReadonlyMap<string, string>,
  style: Style,
): string {
  const summary = ruleSummary(problem.rule);
  const paragraphs = [
    style.strong(problem.rule) + (summary && `: ${style.text(summary)}`),
    ...details,
    `${style.strong("What to do:")} ${style.text(problem.advice)}`,
    evidence.size > 0 && `${style.strong("Fixtures of this rule")} (recorded results, not a run of your code):`,
    [...evidence].map(([id, sentence]) => `- ${style.text(`\`${basename(id)}\`: ${sentence}`)}`).join("\n"),
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}

/** VS Code has the diagnostic, its related places and its link in the same hover, and a view for the race. */
function inWords({ rule, message, related, race }: Problem, style: Style): (string | undefined)[] {
  const page = rulePageUri(rule);
  const steps = race?.steps.map(
    ({ lane, label, place }, index) => `${index + 1}. ${style.text(`${lane}, ${lineName(place)}: ${label}`)}`,
  );
  return [
    style.text(message),
    related.map(({ place, message }) => `- ${style.text(`${lineName(place)}: ${message}`)}`).join("\n"),
    steps && `${style.strong("One order that goes wrong:")}\n\n${steps.join("\n")}`,
    page && style.link("The rule's page", page),
  ];
}
