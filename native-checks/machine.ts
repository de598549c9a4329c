/** What fixtures are built with and run on, and whether that is enough for one of them. */
import { buildSupport, type Target } from "./build";
import { excerpt, runToEnd } from "./child";
import type { Context } from "./context";
import { type Compiler, cudaVersion, findCxx, findNvcc } from "./toolchain";
import type { Fixture } from "./types";

interface Gpu {
  readonly name: string;
  readonly architecture: string;
  readonly attributes: readonly string[];
}

export interface Machine extends Target {
  readonly device: string;
  readonly cuda?: string;
  /** Put before the paths of both arms, it runs them as one job. Absent: each is started directly. */
  readonly relay?: readonly string[];
  /** Why the fixture cannot run here, if it cannot. */
  lacks(fixture: Fixture): string | undefined;
}

/** The GPUs, or why there are none. A launcher may print lines of its own, and label the probe's. */
async function askProbe(probe: string, { launcher, env, signal, timeouts }: Context): Promise<Gpu[] | string> {
  const subject = launcher[0] ? `the launcher ${launcher[0]}` : "the GPU probe";
  let output: string;
  try {
    output = await runToEnd(subject, [...launcher, probe], timeouts.start, { env, signal });
  } catch (error) {
    return (error as Error).message;
  }
  const gpus = [...output.matchAll(/gpu: (sm_\d+) \[([\w ]*)\] (.+)/g)].map(
    ([, architecture = "", attributes = "", name = ""]) => ({
      name: excerpt(name),
      architecture,
      attributes: attributes.split(" "),
    }),
  );
  const cause = excerpt(/no gpu: (.+)/.exec(output)?.[1] ?? output) || `${subject} printed nothing`;
  return gpus.length > 0 ? gpus : `no GPU was found (${cause})`;
}

function unmetNeed(fixture: Fixture, gpus: readonly Gpu[]): string | undefined {
  if (gpus.length < fixture.gpus) return `it needs ${fixture.gpus} GPUs, and found ${gpus.length}`;
  for (const { name, attributes } of gpus.slice(0, fixture.gpus)) {
    const missing = fixture.needs.find((need) => !attributes.includes(need));
    if (missing) return `it needs the device attribute ${missing}, which ${name} lacks`;
    if (attributes.includes("exclusive")) return `its arms are two processes, and ${name} is in exclusive compute mode`;
  }
  return undefined;
}

/** The GPUs, or why there are none. `folder` is the fixtures'. */
export async function findGpus(folder: string, nvcc: Compiler, context: Context): Promise<Gpu[] | string> {
  return askProbe(await buildSupport(folder, "probe.cu", nvcc, context), context);
}

export async function gpuMachine(folder: string, context: Context): Promise<Machine> {
  const compiler = await findNvcc(context);
  const gpus = await findGpus(folder, compiler, context);
  if (typeof gpus === "string") return { compiler, architectures: [], device: "", lacks: () => gpus };
  const { launcher } = context;
  return {
    compiler,
    architectures: [...new Set(gpus.map((gpu) => gpu.architecture))],
    device: gpus[0]?.name ?? "",
    cuda: cudaVersion(compiler),
    relay: launcher[0] ? [...launcher, await buildSupport(folder, "relay.cpp", compiler, context)] : undefined,
    lacks: (fixture) => unmetNeed(fixture, gpus),
  };
}

export async function hostMachine(context: Context): Promise<Machine> {
  return { compiler: await findCxx(context), architectures: [], device: "CPU", lacks: () => undefined };
}
