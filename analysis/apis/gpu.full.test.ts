import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { needs, onPath } from "../../test/support/tools";
import { GPU, GPU_CONSTANTS } from "./gpu";

const STREAM = /\b(cudaStream_t|CUstream) \w+/;
const EVENT = /\b(cudaEvent_t|CUevent) \w+/;
const POINTER = /\*\s*\w+$/;

/** What the header's parameter must look like, for each position that a row can name. */
const ROLES = {
  copy: {
    target: /\b(dst\w*|symbol|devPtr|p|pCopy)$/,
    source: /\b(src\w*|symbol|value|u[cis]|p|pCopy)$/,
    bytes: /\b(count|ByteCount|N)$/,
    direction: /\bkind$/,
    kind: /\bkind$/,
    symbolOffset: /\boffset$/,
    attributes: /\battrs$/,
    stream: STREAM,
  },
  launch: {
    kernel: /\b(func|f|kernel|graphExec|hGraphExec)\b/,
    grid: /\bgridDim$/,
    config: /\bconfig$/,
    packed: /\b(args|kernelParams)$/,
    rest: /\.\.\.\s*args$/,
    stream: STREAM,
  },
  work: { stream: STREAM },
  configure: { object: /\b(func|hfunc|kernel)$/, which: /\b(attr|attrib)$/, value: /\b(value|val)$/ },
  record: { event: EVENT, stream: STREAM },
  wait: { target: (row) => (row.on === "event" ? EVENT : STREAM), by: STREAM },
  create: { flags: /\bflags$/i },
  allocate: { target: POINTER },
  release: { target: /\b(devPtr|ptr|dptr|p|array|hArray)$/ },
  alias: { source: /\b(pHost|p|hmod|library|kernel)$/ },
  "symbol-address": { symbol: /\b(symbol|name)$/, module: /\b(hmod|library)$/ },
  "set-device": { device: /\b(device|ctx)$/ },
  "host-function": { stream: STREAM, callable: /\b(fn|callback)$/, data: /\buserData$/ },
};

/** Older toolkits have these, and code that is written for them is still checked. */
const REMOVED = ["cudaThreadSynchronize", "cuGraphInstantiate"];

const nvcc = onPath("nvcc");

describe.runIf(needs("nvcc", nvcc))("the CUDA rows against the installed headers", () => {
  const rows = Object.entries(GPU).filter(([, { dialect }]) => dialect !== "hip");
  let folder;
  let header;
  const compile = (source, ...flags) => {
    writeFileSync(join(folder, "a.cu"), `#include <cuda.h>\n#include <cuda_runtime.h>\n${source}`);
    execFileSync(nvcc, [...flags, "a.cu", "-o", "a.out"], { cwd: folder, stdio: "pipe" });
  };
  const overloads = (name) =>
    [
      ...header.matchAll(
        new RegExp(
          `(?:cudaError_t|CUresult|cudaPitchedPtr|char ?\\*) ?${name}(?:_v\\d)? ?\\(((?:[^()]|\\([^()]*\\))*)\\)`,
          "g",
        ),
      ),
    ].map(([, list]) => list.split(/,(?![^()]*\))/).map((param) => param.replace(/=.*/, "").trim()));

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "fencelint-"));
    compile("", "-E");
    header = readFileSync(join(folder, "a.out"), "utf8").replace(/^#.*/gm, "").replace(/\s+/g, " ");
  }, 120_000);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  it("names only functions that exist", () => {
    expect(rows.map(([name]) => name).filter((name) => !overloads(name).length && !REMOVED.includes(name))).toEqual([]);
  });

  it("gives each operand the position of its parameter", () => {
    const faults = rows.flatMap(([name, row]) =>
      Object.entries(row).flatMap(([role, position]) => {
        if (typeof position !== "number") return [];
        const rule = ROLES[row.does][role];
        const pattern = typeof rule === "function" ? rule(row) : rule;
        const params = overloads(name).flatMap((list) => list.at(position) ?? []);
        // One row serves the calls with and without flags.
        const fits = params.length === 0 ? role === "flags" : params.some((param) => pattern.test(param));
        return fits ? [] : [`${name}: ${role} is at ${position}, where the header has "${params.join('" or "')}"`];
      }),
    );
    expect(faults).toEqual([]);
  });

  it("leaves out no stream of a call that enqueues work", () => {
    const unnamed = rows.filter(([, row]) => /^(copy|launch|record)$/.test(row.does) && row.stream === undefined);
    expect(
      unnamed.filter(([name]) =>
        overloads(name)
          .flat()
          .some((param) => STREAM.test(param)),
      ),
    ).toEqual([]);
  });

  it("gives the constants their values", () => {
    // The special streams are casts to a pointer, which are no constant expressions.
    const numbers = [...GPU_CONSTANTS].filter(
      ([name]) => !/^hip|^cuda_stream|Legacy|LEGACY|PerThread|PER_THREAD/.test(name),
    );
    const asserts = numbers.map(([name, value]) => `static_assert(${name} == ${value}, "${name}");`);
    expect(() => compile(asserts.join("\n"), "-ptx")).not.toThrow();
  }, 120_000);
});
