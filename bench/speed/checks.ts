/** The rows that measure the command line. */
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { MODULES, generateProject, generateWriters } from "./generated";
import { ARRAYFIRE, type Bench, type Check, type Result, atMost, compared, cpuSeconds } from "./measure";

const NCCL = "NVIDIA+nccl";
const REPOSITORIES = [
  ARRAYFIRE,
  "OpenMathLib+OpenBLAS",
  "opencv+opencv_contrib",
  "NVIDIA+cuda-samples",
  "Netflix+vmaf",
  "kokkos+kokkos",
  NCCL,
  "NVIDIA+TransformerEngine",
];
const EXTENSIONS = "c cc cpp cxx c++ cu hip h hh hpp hxx h++ cuh inc inl ipp tpp tcc".split(" ");
const PATTERN = "cudaMemcpyToSymbolAsync($$$ARGS)";
const MOST_MEGABYTES = 500;

function geometricMean(ratios: readonly number[]): number {
  return ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
}

export async function* cold(bench: Bench): AsyncGenerator<Result> {
  const ratios: number[] = [];
  for (const name of REPOSITORIES) {
    const [today, release] = await bench.coldPair(name);
    ratios.push(today.seconds / release.seconds);
    yield compared(`Cold check of ${name} against the release`, today, release, 1);
  }
  yield { measure: "Geometric mean against the release", figure: "", ...atMost(0.75, geometricMean(ratios)) };
}

export async function* hard(bench: Bench): AsyncGenerator<Result> {
  for (const name of [NCCL, "CESNET+GPUJPEG"]) {
    yield compared(`Cold check of ${name} against the release`, ...(await bench.coldPair(name)), 0.5);
  }
  // The release does not end on this one.
  const name = "rigaya+NVEnc";
  const today = await bench.median(
    () => bench.check(bench.clone(name)),
    ({ seconds }) => seconds,
  );
  bench.notePeak(name, today);
  yield compared(`Cold check of ${name} against the release on NCCL`, today, (await bench.coldPair(NCCL))[1], 1);
}

export async function* writers(bench: Bench): AsyncGenerator<Result> {
  const cost = async (count: number): Promise<Check> => {
    const folder = bench.temporaryFolder();
    generateWriters(folder, count);
    const check = await bench.check(folder);
    if (check.findings === 0) throw new Error(`nothing was found among ${count} writers`);
    bench.notePeak(`${count} writers`, check);
    return check;
  };
  const pair = await bench.medianPair(async () => [await cost(300), await cost(30)]);
  yield compared("300 functions that write one symbol against 30", ...pair, 12);
}

export async function* cache(bench: Bench): AsyncGenerator<Result> {
  const [second, first] = await bench.medianPair(async () => {
    const env = bench.coldEnvironment();
    const check = (): Promise<Check> => bench.check(bench.clone(ARRAYFIRE), bench.today, env);
    const first = await check();
    return [await check(), first];
  });
  if (second.findings !== first.findings) throw new Error("the second check has other findings");
  yield compared(`Second check of an unchanged ${ARRAYFIRE} against the first`, second, first, 0.2);
}

function astGrep(bench: Bench, folder: string): number {
  const config = join(bench.temporaryFolder(), "sgconfig.yml");
  writeFileSync(config, JSON.stringify({ ruleDirs: [], languageGlobs: { cpp: EXTENSIONS.map((end) => `*.${end}`) } }));
  const args = ["run", "--config", config, "--lang", "cpp", "--pattern", PATTERN, "."];
  const before = cpuSeconds("self", true);
  const { error, status, stderr } = spawnSync("ast-grep", args, { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 28 });
  // 1 says that nothing matched.
  if (status !== 0 && status !== 1) throw new Error(`ast-grep failed: ${error?.message ?? stderr.slice(0, 200)}`);
  return cpuSeconds("self", true) - before;
}

export async function* peer(bench: Bench): AsyncGenerator<Result> {
  const ratios: number[] = [];
  for (const name of REPOSITORIES) {
    const other = await bench.median(() => astGrep(bench, bench.clone(name)), Number);
    const [{ seconds }] = await bench.coldPair(name);
    const ratio = seconds / other;
    ratios.push(ratio);
    const [figure, against] = [`${seconds.toFixed(2)} s`, `${other.toFixed(2)} s`];
    yield { measure: `Cold check of ${name} against ast-grep`, figure, against, ratio };
  }
  yield { measure: "Geometric mean against ast-grep", figure: "", ratio: geometricMean(ratios) };
}

export async function* scaling(bench: Bench): AsyncGenerator<Result> {
  const cost = async (modules: number): Promise<Check> => {
    const folder = bench.temporaryFolder();
    const hazards = generateProject(folder, modules);
    const check = await bench.check(folder);
    if (check.findings !== hazards) throw new Error(`${check.findings} findings for ${hazards} planted hazards`);
    return check;
  };
  const [large, small] = await bench.medianPair(async () => [await cost(10 * MODULES), await cost(MODULES)]);
  const time = compared("Time for ten times the project", large, small, 12);
  yield time;
  yield { ...time, measure: "Memory for ten times the project", ...atMost(10, large.megabytes / small.megabytes) };
}

/** Over the rows that have run. */
export function* memory(bench: Bench): Generator<Result> {
  const [highest] = [...bench.peaks].sort(([, a], [, b]) => b - a);
  if (!highest) return;
  const [name, megabytes] = highest;
  const target = { text: `under ${MOST_MEGABYTES} MB`, met: megabytes < MOST_MEGABYTES };
  yield { measure: `Highest peak memory (${name})`, figure: `${megabytes.toFixed(0)} MB`, target };
}
