import { expect, it } from "vitest";
import { FIR } from "../editor/samples";
import { folderWith, put } from "../support/folders";
import { check, checkJson, inspect } from "./run";

const project = (files) => folderWith({ "fencelint.json": "{}", ...files });
const itemsAt = async (root, ...args) => JSON.parse((await inspect(root, "--format", "json", ...args)).stdout).items;

it("prints a line's copy with its finding, also from the cache", async () => {
  const root = project({ "fir.cu": FIR });
  const run = await inspect(root, "fir.cu:10");
  expect(run).toMatchObject({ stderr: "", status: undefined });
  expect(run.stdout).toMatch(
    /^fir.cu:10:5: flagged: copy to `taps` on `stream`\n {4}warning at line 10: another thread/,
  );
  expect(await inspect(root, "fir.cu:10:5")).toEqual(run);
});

it("says what hides a finding", async () => {
  const standing = async (root, ...args) => (await itemsAt(root, "fir.cu:10", ...args))[0].findings[0].standing;
  const root = project({ "fir.cu": FIR });
  expect(await standing(root)).toBe("reported");
  await check(root, "--write-baseline", "old.json");
  expect(await standing(root, "--baseline", "old.json")).toBe("baselined");
  put(root, { "fencelint.json": '{ "overrides": [{ "files": ["fir.cu"], "rules": { "copy-then-launch": "off" } }] }' });
  expect(await standing(root)).toBe("off");
  const comment = FIR.replace("cudaMemcpyToSymbol", "/* fencelint-ignore copy-then-launch: one caller */ $&");
  expect(await standing(project({ "fir.cu": comment }))).toBe("suppressed");
});

it("prints models that the configuration accepts, and that make the calls known", async () => {
  const root = project({
    "a.cu": `#include <cuda_runtime.h>
__constant__ float taps[4];
__global__ void fir(float* out) { out[0] = taps[0]; }
void filter(const float* w, float* out, float* host, int n, cudaStream_t s, cudaEvent_t e) {
  lib_upload(taps, w, n, s);
  lib_reset(taps);
  lib_start(fir, s, out);
  lib_move(n, host, out, s);
  lib_mark(e, s);
  lib_wait(s, e);
  lib_finish(s);
  lib_other(out, n);
  cudaStreamGetPriority(s, &n);
}`,
  });
  const models = (await itemsAt(root, "a.cu")).flatMap(({ model }) => model ?? []);
  expect(models).toEqual([
    { name: "lib_upload", effect: "copy-to-symbol", symbol: 1, source: 2, stream: 4 },
    { name: "lib_reset", effect: "copy-to-symbol", symbol: 1, source: 2 },
    { name: "lib_start", effect: "launch", kernel: 1, stream: 2 },
    { name: "lib_move", effect: "copy-async", target: 2, source: 3, stream: 4 },
    { name: "lib_mark", effect: "record-event", event: 1, stream: 2 },
    { name: "lib_wait", effect: "wait-event", event: 2, stream: 1 },
    { name: "lib_finish", effect: "wait-stream", stream: 1 },
  ]);
  expect((await inspect(root, "a.cu:5")).stdout).toContain(JSON.stringify(models[0]));
  put(root, { "fencelint.json": JSON.stringify({ models }) });
  const items = await itemsAt(root, "a.cu");
  expect(items.filter(({ kind }) => kind === "call")).toEqual([]);
  expect(items.find(({ line }) => line === 5)).toMatchObject({ kind: "copy", verdict: "flagged" });
});

it.each([
  ["fir.cu:6", "`fir` is device code"],
  ["fir.cu:1", "no function body is here"],
  ["notes.txt", "not a C, C++, CUDA or HIP file"],
  ["gen/a.cu", "excluded by fencelint.json"],
  ["blob.h", "binary data"],
])("says why it saw nothing in %s", async (spot, why) => {
  const files = { "fir.cu": FIR, "notes.txt": "a", "gen/a.cu": FIR, "blob.h": "\0\0\0\u0001\0\0\u0002\0\0" };
  const { stdout } = await inspect(project({ ...files, "fencelint.json": '{ "exclude": ["gen"] }' }), spot);
  expect(stdout).toContain(`Nothing was seen in ${spot}.`);
  expect(stdout).toContain(why);
});

it.each([
  ["gone.cu:3", '"gone.cu"'],
  ["fir.cu:999", "it has no line 999"],
  [".", "it is a folder"],
])("refuses %s", async (spot, why) => {
  const run = await inspect(project({ "fir.cu": FIR }), spot);
  expect(run).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(why) });
});

it("ends a check with what was covered, and names a limit", async () => {
  const waits = `void many(cudaEvent_t e) { ${"cudaEventSynchronize(e);".repeat(5000)} }`;
  const root = project({ "fir.cu": FIR.replace(/}\s*$/, "lib_finish(stream); }"), "many.cu": waits });
  expect((await check(root)).stdout).toMatch(
    /\nCovered 2 files: the rules followed 1 copy, 1 launch; not seen into: 1 call that takes a stream; limits reached: \d+ copies, records and waits\.\n$/,
  );
  expect((await checkJson(root, "fir.cu")).covered).toEqual({
    copies: 1,
    launches: 1,
    waits: 0,
    unseenKernels: 0,
    unseenCalls: 1,
  });
  expect((await check(root, "--format", "concise")).stdout).not.toContain("Covered");
});
