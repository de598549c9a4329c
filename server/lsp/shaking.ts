/** `fencelint shake` for the extension's view. */
import { basename } from "node:path";
import { type CancellationToken, Range } from "vscode-languageserver/node";
import {
  type Culprit,
  type Suspect,
  describeCulprit,
  describeProgress,
  shake,
  splitCommand,
} from "../../native-checks/index";
import { packagePath } from "../workspace/assets";
import type { Problem } from "../workspace/report";
import { UNUSED_SUPPRESSION } from "../workspace/rule-names";
import { suspectOf } from "../workspace/suspect";
import { commandLink } from "./links";
import type { Link, ShakeReport, ShakeRequest, ShakenSite } from "./protocol";
import { type Runs, toolsOf } from "./runs";
import type { Session } from "./session";

/** Findings about host code alone, which no delay of GPU work reaches. */
const HOST_RULES: readonly string[] = ["duplicated-static", UNUSED_SUPPRESSION];

export function canBeShaken({ rule }: Problem): boolean {
  return !HOST_RULES.includes(rule);
}

export async function shakeForView(
  session: Session,
  runs: Runs,
  { command, cwd, sameOutput, replay, finding, tools = {} }: ShakeRequest,
  token: CancellationToken,
): Promise<ShakeReport> {
  const found = finding ? await session.withFindings(finding, token, (all) => all) : [];
  const findings = async (): Promise<Suspect[]> => {
    await session.settled(token);
    return session.projects.all().flatMap((project) => project.problems().map(suspectOf));
  };
  const result = await runs.start([token], (signal) =>
    shake({
      ...toolsOf(tools),
      ...{ packageRoot: packagePath(), command: splitCommand(command), cwd, sameOutput, replay, findings, signal },
      // That variable is how the editor started this server, and is none of the user's.
      env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
      first: found.flatMap(({ problem }) => suspectOf(problem).chain),
      onProgress: (progress) =>
        session.client.notifyExtension("fencelint/shakeProgress", {
          stage: describeProgress(progress),
          runs: "runs" in progress ? progress.runs : undefined,
        }),
    }),
  );
  return { result, sites: result.exposure?.sites.map((culprit) => shakenSite(session, culprit)) ?? [] };
}

function shakenSite({ documents }: Session, culprit: Culprit): ShakenSite {
  const link = ({ path, line }: { readonly path?: string; readonly line?: number } = {}): Link => {
    if (path === undefined || line === undefined) return { text: `${basename(culprit.module)}+${culprit.offset}` };
    const place = { uri: documents.uri(path), range: Range.create(line - 1, 0, line - 1, 0) };
    return { text: `${basename(path)}:${line}`, href: commandLink("fencelint.reveal", place) };
  };
  return {
    place: link(culprit),
    description: describeCulprit(culprit),
    confirms: culprit.needed,
    findings: culprit.findings.map(({ rule, message, chain }) => ({
      place: link(chain[0]),
      message: `${message} [${rule}]`,
    })),
  };
}
