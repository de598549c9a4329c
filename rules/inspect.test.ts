import { expect, it } from "vitest";
import { Lines } from "../analysis/facts/lines";
import { checkerWith, loadCases } from "../test/support/cases";
import { verdictOf } from "./inspect";

const whole = (file, text) => ({ file, start: 0, end: text.length });

it("calls nothing safe that a case marks as a hazard, also when it is told of no finding", async () => {
  const wrong = [];
  let judged = 0;
  for (const { id, rule, files, marks } of loadCases()) {
    if (["atomic-scope", "duplicated-static"].includes(rule)) continue;
    const hazards = marks.filter(({ kind }) => kind !== "allow");
    if (hazards.length === 0) continue;
    const checker = await checkerWith(files);
    for (const { place } of hazards) {
      const [, file, line] = /^\S+ (.*):(\d+)$/.exec(place);
      const lines = new Lines(files[file]);
      const range = { file, start: lines.start(line - 1), end: lines.start(Number(line)) };
      // A destructor's wait may be sound, on the line where a buffer ends too early.
      const items = checker
        .inspect(range, [])
        .items.filter(({ kind }) =>
          kind === "wait" ? rule === "unrecorded-event" : !["stream", "event", "symbol"].includes(kind),
        );
      judged += Number(items.length > 0);
      if (items.length > 0 && items.every((item) => verdictOf(item) === "safe")) wrong.push(`${id} ${place}`);
    }
  }
  expect(wrong).toEqual([]);
  expect(judged).toBeGreaterThan(150);
});

const HEAD = `#include <cuda_runtime.h>
#include <mutex>
__constant__ float taps[4];
__global__ void fir(float* out) { out[0] = taps[0]; }
__global__ void fill(float* out) { out[0] = 1; }
std::mutex guard;
`;
const UPLOAD = "cudaMemcpyToSymbolAsync(taps, w, 16, 0, cudaMemcpyHostToDevice, s);";
const FILTER = "void filter(const float* w, float* out, cudaStream_t s)";
const TWO_STREAMS = `int main() { float* d; cudaMalloc(&d, 4); cudaStream_t a, b; cudaEvent_t e; cudaEventCreate(&e);
  cudaStreamCreate(&a); cudaStreamCreate(&b); fill<<<1, 1, 0, a>>>(d);`;

/** The item of a kind on the last line that has one. */
async function itemIn(source, kind) {
  const text = HEAD + source;
  const checker = await checkerWith({ "a.cu": text });
  const item = checker
    .inspect(whole("a.cu", text), checker.check().findings)
    .items.findLast((each) => each.kind === kind);
  return `${verdictOf(item)}: ${item.answers.map(({ reason }) => reason).join("; ")}`;
}

it.each([
  [
    "a lock and a wait",
    `${FILTER} { std::lock_guard<std::mutex> held(guard); ${UPLOAD} fir<<<1, 1, 0, s>>>(out); cudaStreamSynchronize(s); }`,
    "copy",
    /^safe: `guard` is held from the write of `taps` until after its last use, and the work is waited for/,
  ],
  ["no lock", `${FILTER} { ${UPLOAD} fir<<<1, 1, 0, s>>>(out); }`, "launch", /^flagged/],
  [
    "no lock and no caller",
    `static ${FILTER} { ${UPLOAD} fir<<<1, 1, 0, s>>>(out); }`,
    "symbol",
    /^unknown: at the write on line 7, no lock protects `taps`, but no second thread was found/,
  ],
  [
    "fixed data",
    "void f(float* out) { const float w[4] = {1, 2, 3, 4}; cudaMemcpyToSymbol(taps, w, 16); fir<<<1, 1>>>(out); }",
    "symbol",
    /^safe: every write puts the same bytes in `taps`/,
  ],
  [
    "an event between two streams",
    `${TWO_STREAMS} cudaEventRecord(e, a); cudaStreamWaitEvent(b, e, 0); fill<<<1, 1, 0, b>>>(d); }`,
    "launch",
    /^safe: it is ordered, on every path, with the other work in `main` on `d`/,
  ],
  [
    "a wait for that event",
    `${TWO_STREAMS} cudaEventRecord(e, a); cudaStreamWaitEvent(b, e, 0); }`,
    "wait",
    /^safe: every path records `e` first, and it waits for the launch on line 8/,
  ],
  [
    "a call that is only named like a wait",
    `${TWO_STREAMS} other_sync(a); fill<<<1, 1, 0, b>>>(d); }`,
    "launch",
    /^unknown: .*`other_sync` on line 8 is only assumed to wait/,
  ],
  ["a wait for an idle stream", `${TWO_STREAMS} cudaStreamSynchronize(b); }`, "wait", /^unknown: no work/],
  [
    "an event from the caller",
    "void f(cudaEvent_t e, cudaStream_t s) { cudaStreamWaitEvent(s, e, 0); }",
    "wait",
    /^unknown: no record of `e` was found; code that is out of sight may make one/,
  ],
  [
    "a buffer that may be pinned",
    "void f(float* h, float* d, cudaStream_t s) { cudaMemcpyAsync(d, h, 4, cudaMemcpyHostToDevice, s); h[0] = 1; }",
    "copy",
    /^unknown: .*the host can touch `h` on line 7 while this runs; whether `h` is pinned is not known/,
  ],
  ["a kernel out of sight", "void f(float* d) { elsewhere<<<1, 1>>>(d); }", "launch", /^unknown: .*out of sight/],
])("answers for %s", async (_, source, kind, answer) => {
  expect(await itemIn(source, kind)).toMatch(answer);
});
