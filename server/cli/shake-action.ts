import { shake, type ShakeOptions, type Suspect } from "../../native-checks";
import { packagePath } from "../workspace/assets";
import { suspectOf } from "../workspace/suspect";
import type { BuildFlags, FormatFlags } from "./native-options";
import { cancellable, plainly, printJson, toolOptions } from "./native-run";
import { checkProjects, merge } from "./outcome";
import { shakeText } from "./shake-text";
import { complain, EXIT } from "./terminal";

export type ShakeFlags = FormatFlags & BuildFlags & Pick<ShakeOptions, "runs" | "sameOutput" | "timeout" | "replay">;

const EXIT_CODES = { exposed: EXIT.findings, "not-exposed": EXIT.clean, none: EXIT.failed };

/** A project that cannot be checked is no reason to lose the runs. */
async function findings(): Promise<Suspect[]> {
  try {
    return merge(await checkProjects(["."], undefined, { once: true })).problems.map(suspectOf);
  } catch (error) {
    complain(`the sites are not matched with findings, since check failed: ${(error as Error).message}`);
    return [];
  }
}

export async function run(command: readonly string[], flags: ShakeFlags): Promise<number> {
  const { format, runs, sameOutput, timeout, replay } = flags;
  const tools = await plainly(() => toolOptions(flags));
  const options = { ...tools, packageRoot: packagePath(), command, runs, sameOutput, timeout, replay, findings };
  const result = await cancellable((signal) => shake({ ...options, signal }));
  if (format === "json") printJson(result);
  else process.stdout.write(shakeText(result, command, flags));
  return EXIT_CODES[result.verdict];
}
