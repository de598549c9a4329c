import { basename } from "node:path";
import type { CancellationToken } from "vscode-languageserver/node";
import { Lines } from "../../analysis/facts/lines";
import { PICTURE_STYLE, picture, prose } from "../picture/picture";
import type { Place } from "../workspace/report";
import { commandLink, lineName } from "./links";
import type { FindingAt, Page } from "./protocol";
import type { Found, Session } from "./session";

/** The page that draws the race of a finding at a place. Null if no finding there has one. */
export function picturePage(session: Session, at: FindingAt, token: CancellationToken): Promise<Page | null> {
  return session.withFindings(at, token, (found) => found.flatMap((one) => page(session, one) ?? [])[0] ?? null);
}

function page({ documents }: Session, { project, problem }: Found): Page | undefined {
  const { race, rule, message, advice, place } = problem;
  if (!race) return undefined;
  const code = ({ path, start }: Place): string => new Lines(project.checkedText(path) ?? "").line(start.line);
  const figure = picture(race, (step) => ({
    text: lineName(step.place),
    href: commandLink("fencelint.reveal", documents.location(step.place)),
    code: code(step.place),
  }));
  return {
    title: `Race in ${basename(place.path)}`,
    style: PICTURE_STYLE,
    body: `<h1><a href="${commandLink("fencelint.explainRule", rule)}">${rule}</a></h1>
<p>${prose(message)}</p>
${figure}
<p><strong>What to do:</strong> ${prose(advice)}</p>`,
  };
}
