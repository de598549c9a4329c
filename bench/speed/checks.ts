/** The rows that measure the command line. */
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isSource } from "../../analysis/file-kinds";
import { MODULES, generateProject } from "./generated";
import { ARRAYFIRE, type Bench, type Cost, type Result, timed } from "./measure";

const TIMED = [ARRAYFIRE, "OpenMathLib+OpenBLAS", "opencv+opencv_contrib", "NVIDIA+cuda-samples"];
const OTHERS = ["Netflix+vmaf", "kokkos+kokkos", "NVIDIA+nccl", "NVIDIA+TransformerEngine"];
const EXTENSIONS = "c cc cpp cxx c++ cu hip h hh hpp hxx h++ cuh inc inl ipp tpp tcc".split(" ");
const PATTERN = "cudaMemcpyToSymbolAsync($$$ARGS)";
const CPPCHECK_RATIO = 30;

function astGrep(bench: Bench, folder: string): number {
  const config = join(bench.temporaryFolder(), "sgconfig.yml");
  writeFileSync(config, JSON.stringify({ ruleDirs: [], languageGlobs: { cpp: EXTENSIONS.map((end) => `*.${end}`) } }));
  const args = ["run", "--config", config, "--lang", "cpp", "--pattern", PATTERN, "."];
  const { seconds, status, stderr } = bench.median(() => timed("ast-grep", args, folder));
  // 1 says that nothing matched.
  if (status !== 0 && status !== 1) throw new Error(`ast-grep failed: ${stderr.slice(0, 200)}`);
  return seconds;
}

export function cold(bench: Bench): Result[] {
  let product = 1;
  const each = TIMED.map((name): Result => {
    const [own, peer] = [bench.check(bench.clone(name)).seconds, astGrep(bench, bench.clone(name))];
    product *= own / peer;
    const figures = `${own.toFixed(2)} s against ${peer.toFixed(2)} s: ${(own / peer).toFixed(2)}x`;
    return { measure: `Cold check of ${name} against ast-grep`, figures, target: "at most 1.0x", met: own <= peer };
  });
  const mean = product ** (1 / TIMED.length);
  return [
    ...each,
    { measure: "Geometric mean", figures: `${mean.toFixed(2)}x`, target: "at most 0.5x", met: mean <= 0.5 },
  ];
}

/** cppcheck is stopped once it has used enough CPU time to settle the question. */
export function cppcheck(bench: Bench): Result[] {
  const folder = join(bench.clone(ARRAYFIRE), "src/backend/cuda");
  const own = bench.check(folder).seconds;
  // Given the folder, cppcheck would leave out the headers and the CUDA files.
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(isSource);
  const cap = Math.ceil(own * CPPCHECK_RATIO) + 1;
  const args = [`--cpu=${cap}`, "cppcheck", "--enable=all", "--quiet", "--language=c++", ...files];
  const { seconds, status, signal, stderr } = timed("prlimit", args, folder);
  if (status !== 0 && !(signal && seconds > cap - 1)) throw new Error(`cppcheck failed: ${stderr.slice(0, 200)}`);
  const bound = signal ? "more than " : "";
  return [
    {
      measure: "ArrayFire's src/backend/cuda against cppcheck",
      figures: `${own.toFixed(2)} s against ${bound}${seconds.toFixed(0)} s: ${bound}${(seconds / own).toFixed(1)}x less`,
      target: `at least ${CPPCHECK_RATIO}x less`,
      met: seconds >= own * CPPCHECK_RATIO,
    },
  ];
}

export function scaling(bench: Bench): Result[] {
  const cost = (modules: number): Cost => {
    const folder = bench.temporaryFolder();
    const hazards = generateProject(folder, modules);
    const measured = bench.check(folder);
    if (measured.findings !== hazards) throw new Error(`${measured.findings} findings for ${hazards} planted hazards`);
    return measured;
  };
  const [small, large] = [cost(MODULES), cost(10 * MODULES)];
  const compare = (what: string, field: keyof Cost, unit: string, most: number): Result => ({
    measure: `${what} for ten times the project`,
    figures: `${small[field].toFixed(1)} to ${large[field].toFixed(1)} ${unit}: ${(large[field] / small[field]).toFixed(1)}x`,
    target: `at most ${most}x`,
    met: large[field] <= most * small[field],
  });
  return [compare("Time", "seconds", "s", 12), compare("Memory", "megabytes", "MB", 10)];
}

export function* memory(bench: Bench): Generator<Result> {
  for (const name of [...TIMED, ...OTHERS]) {
    const { megabytes, seconds } = bench.check(bench.clone(name));
    const figures = `${megabytes.toFixed(0)} MB, in ${seconds.toFixed(1)} s`;
    yield { measure: `Peak memory on ${name}`, figures, target: "under 500 MB", met: megabytes < 500 };
  }
}
