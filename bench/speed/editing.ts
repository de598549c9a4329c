/** The rows that measure the language server. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ServerProcess } from "../../test/support/lsp-client";
import { MODULES, generateProject } from "./generated";
import { ARRAYFIRE, type Bench, type Cost, type Result, atMost, compared, cpuSeconds, percentile } from "./measure";

/** A file that has a finding, and the statement before which the typing starts a new one. */
interface Spot {
  readonly file: string;
  readonly before: string;
}

const IN_ARRAYFIRE: Spot = { file: "src/backend/cuda/kernel/convolve.hpp", before: "convolve2.copyToReadOnly(" };
const IN_GENERATED: Spot = { file: "src/module0/upload.cu", before: "CHECK(cudaMemcpyAsync(" };
const TYPED = "int spare = filterLen + 1; ";
const KEYSTROKES = 2 * TYPED.length;
const EDITS = 2000;
const WARM_UP = 200;
/** Flat means that the live heap grows by no more than this factor. */
const MOST_GROWTH = 1.05;
const IDLE_SECONDS = 5;
/** Answers a message with the size of the heap after a full collection. */
const REPORT_HEAP = `data:text/javascript,process.on("message",()=>{gc();process.send(process.memoryUsage().heapUsed)})`;

class Typist {
  private strokes = 0;

  constructor(
    readonly server: ServerProcess,
    private readonly path: string,
    private readonly offset: number,
  ) {}

  /** Types the statement and deletes it again, a character at a time. Returns the CPU seconds until the diagnostics. */
  async stroke(): Promise<number> {
    const { server, path, offset } = this;
    const step = this.strokes++ % (2 * TYPED.length);
    const end = offset + 2 * TYPED.length - step;
    const started = this.cpu();
    if (step < TYPED.length) await server.edit(path, offset + step, offset + step, TYPED.charAt(step));
    else await server.edit(path, end - 1, end, "");
    await server.checked(path);
    server.received.length = 0;
    return this.cpu() - started;
  }

  cpu(): number {
    return cpuSeconds(this.server.child.pid ?? NaN);
  }

  peakMegabytes(): number {
    const status = readFileSync(`/proc/${this.server.child.pid ?? NaN}/status`, "utf8");
    return Number(/^VmHWM:\s*(\d+)/m.exec(status)?.[1]) / 1024;
  }

  async heapMegabytes(): Promise<number> {
    await this.server.settled();
    this.server.child.send("heap");
    const [bytes] = (await once(this.server.child, "message")) as [number];
    return bytes / 2 ** 20;
  }
}

async function typing<T>(
  bench: Bench,
  command: string,
  root: string,
  { file, before }: Spot,
  measure: (typist: Typist) => Promise<T>,
): Promise<T> {
  const args = ["--expose-gc", "--import", REPORT_HEAP, command, "lsp", "--stdio"];
  const child = spawn(process.execPath, args, { env: bench.coldEnvironment(), stdio: ["pipe", "pipe", "pipe", "ipc"] });
  const server = new ServerProcess(child as ServerProcess["child"]);
  try {
    const path = join(root, file);
    await server.initialize({ folders: [root] });
    await server.open(path);
    await server.settled();
    const offset = server.document(path).getText().indexOf(before);
    if (offset < 0 || server.diagnostics(path).length === 0) throw new Error(`${file} is not as expected`);
    return await measure(new Typist(server, path, offset));
  } finally {
    await server.stop();
  }
}

export async function* keystroke(bench: Bench): AsyncGenerator<Result> {
  const [today, release] = await bench.sideBySide("typing in ArrayFire", (command) =>
    typing(bench, command, bench.clone(ARRAYFIRE), IN_ARRAYFIRE, async (typist): Promise<Cost> => {
      const times: number[] = [];
      while (times.length < KEYSTROKES) {
        times.push(await typist.stroke());
        await typist.server.settled();
      }
      return { seconds: percentile(times, 0.95), megabytes: typist.peakMegabytes() };
    }),
  );
  yield compared("Keystroke to diagnostics, 95th percentile, against the release", today, release, 0.6);
}

export async function* edits(bench: Bench): AsyncGenerator<Result> {
  const folder = bench.temporaryFolder();
  generateProject(folder, MODULES);
  yield* await typing(bench, bench.today, folder, IN_GENERATED, async (typist): Promise<Result[]> => {
    for (let edit = 0; edit < WARM_UP; edit++) await typist.stroke();
    const early = await typist.heapMegabytes();
    for (let edit = WARM_UP; edit < EDITS; edit++) await typist.stroke();
    const late = await typist.heapMegabytes();
    // The collector's threads finish first.
    await sleep(1000);
    const before = typist.cpu();
    await sleep(1000 * IDLE_SECONDS);
    const idle = 1000 * (typist.cpu() - before);
    return [
      {
        measure: `Live heap after ${EDITS} edits against ${WARM_UP}`,
        figure: `${late.toFixed(1)} MB`,
        against: `${early.toFixed(1)} MB`,
        ...atMost(MOST_GROWTH, late / early),
      },
      // The system counts in ticks of 10 ms.
      {
        measure: `CPU in ${IDLE_SECONDS} idle seconds`,
        figure: `${idle.toFixed(0)} ms`,
        target: { text: "at most one tick", met: idle < 15 },
      },
    ];
  });
}
