/** What the library reaches, and what it costs. */
import { basename, join } from "node:path";
import { createContext } from "../../native-checks/context";
import { Experiment } from "../../native-checks/shake/experiment";
import { explore, NO_DELAY } from "../../native-checks/shake/plan";
import { openTarget, type Target } from "../../native-checks/shake/target";
import { packagePath } from "../../server/workspace/assets";
import { nvcc, programPath } from "./programs";

const TIMEOUT = 60_000;
const BUILDS = {
  static: [],
  shared: ["-O2", "-cudart=shared"],
  "per-thread": ["-O2", "--default-stream=per-thread"],
};

async function targetOf(folder: string, name: string, source: string, flags: readonly string[]): Promise<Target> {
  await nvcc(folder, programPath(source), ...flags, "-o", name);
  return openTarget({ ...createContext({}), packageRoot: packagePath(), command: [join(folder, name)] });
}

/** Holds every call of a program that reports which of its calls were held. */
export async function coverage(folder: string): Promise<void> {
  const built = Object.entries(BUILDS).map(async ([name, flags]) => {
    return { name, target: await targetOf(folder, `calls-${name}`, "calls.cu", [...flags, "-lcuda"]) };
  });
  for (const { name, target } of await Promise.all(built)) {
    const survey = await target.run(NO_DELAY, TIMEOUT);
    const rules = survey.trace.stacks.map(({ id }) => ({ stack: id, chance: 1, meanLength: 10_000, allowance: 1e6 }));
    const held = await target.run({ ...NO_DELAY, budget: 1e7, rules }, TIMEOUT);
    const sites = await target.locate(survey.trace.stacks);
    const lines = new Set(sites.map(({ path = "?", line = 0 }) => `${basename(path)}:${line}`));
    for (const [label, { failure, output, trace }] of Object.entries({ "no delay": survey, held })) {
      console.log(`${name}, ${label}:`, failure ?? "", trace.error ?? "", output.trim());
    }
    console.log(`${name}, sites:`, ...lines);
  }
}

export async function cost(folder: string): Promise<void> {
  const target = await targetOf(folder, "launches", "launches.cu", ["-O2"]);
  const experiment = new Experiment(target, { queue: 0 });
  const runs = {
    plain: () => experiment.plain(),
    "no delay due": () => experiment.survey(),
    held: () => experiment.shaken(explore(0, [])),
    paused: () => experiment.shaken(explore(1, [])),
  };
  for (const [name, run] of Object.entries(runs)) {
    const { failure, output, milliseconds } = await run();
    console.log(`a million launches, ${name}: ${failure ?? `${output} µs each, ${milliseconds} ms in all`}`);
  }
}
