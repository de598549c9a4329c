import { describeProgress, shake } from "../../native-checks";
import type { ShakeOptions, ShakeProgress, ShakeResult, Suspect } from "../../native-checks";
import { packagePath } from "../workspace/assets";
import { userCache } from "../workspace/cache";
import { whyMissing } from "../workspace/disk";
import { groupByProject } from "../workspace/projects";
import { suspectOf } from "../workspace/suspect";
import type { BuildFlags, FormatFlags } from "./native-options";
import { cancellable, plainly, printJson, toolOptions } from "./native-run";
import { checkProjects, merge } from "./outcome";
import { type Progress, withProgress } from "./progress";
import { shakeText } from "./shake-text";
import { complain, EXIT } from "./terminal";

export type ShakeFlags = FormatFlags & BuildFlags & Pick<ShakeOptions, "runs" | "sameOutput" | "timeout" | "replay">;

const EXIT_CODES = { exposed: EXIT.findings, "not-exposed": EXIT.clean, none: EXIT.failed };
const REPAINT_MS = 1000;

/** Of the projects that hold `files`, since tests often run in a build folder. A failed check loses no runs. */
async function findings(files: readonly string[]): Promise<Suspect[]> {
  const projects = groupByProject(files.filter((file) => whyMissing(file) === undefined));
  const paths = projects.flatMap(({ root, only, paths }) => (only ? paths : [root]));
  try {
    const options = { once: true, withoutFixes: true, cache: userCache() };
    return merge(await checkProjects(paths, undefined, options)).problems.map(suspectOf);
  } catch (error) {
    complain(`the sites are not matched with findings, since check failed: ${(error as Error).message}`);
    return [];
  }
}

/** One run can be long, and the bar is not drawn at first, so it is drawn again between events. */
async function shakeInView(options: ShakeOptions, show: Progress): Promise<ShakeResult> {
  let latest: ShakeProgress = { stage: "building" };
  let most = 0;
  const paint = (): void => {
    if (latest.stage === "running") most = latest.most;
    const done = "runs" in latest ? latest.runs.filter(({ arm }) => arm === "shaken").length : 0;
    show(describeProgress(latest), done, latest.stage === "narrowing" ? done : most);
  };
  const timer = setInterval(paint, REPAINT_MS);
  const onProgress = (progress: ShakeProgress): void => {
    latest = progress;
    paint();
  };
  return shake({ ...options, onProgress }).finally(() => clearInterval(timer));
}

export async function run(command: readonly string[], flags: ShakeFlags): Promise<number> {
  const { format, runs, sameOutput, timeout, replay } = flags;
  const tools = await plainly(() => toolOptions(flags));
  const options = { ...tools, packageRoot: packagePath(), command, runs, sameOutput, timeout, replay, findings };
  const result = await cancellable((signal) => withProgress((show) => shakeInView({ ...options, signal }, show)));
  if (format === "json") printJson(result);
  else process.stdout.write(shakeText(result, command, flags));
  return EXIT_CODES[result.verdict];
}
