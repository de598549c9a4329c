import { describe, expect, it } from "vitest";
import { checkerWith, flagged } from "../test/support/cases";
import { RULES } from "./index";

const HEAD = "__constant__ int bias;\n__global__ void add(int* v) { *v += bias; }\n";
const PAIR = "cudaMemcpyToSymbol(bias, &b, sizeof b); add<<<1, 1>>>(v);";
const HAZARD = `${HEAD}void run(int b, int* v) { ${PAIR} }\n`;
const times = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

/** Checks a hard file beside a plain one, which must keep its finding. */
async function beside(text) {
  const checker = await checkerWith({ "hard/hard.cu": text, "plain/plain.cu": HAZARD });
  const places = flagged(checker);
  expect(places).toContain("copy-then-launch plain/plain.cu:3");
  return {
    places: places.filter((place) => place.includes("hard")),
    reasons: checker.check().skipped.map(({ file, reason }) => `${file}: ${reason}`),
  };
}

describe("hard code", () => {
  it("finds a hazard across 500 branches in a row", async () => {
    const branches = times(500, (n) => `if (f[${n}]) cudaEventRecord(e[${n}], s[${n % 7}]); else k = ${n};`);
    const { places, reasons } =
      await beside(`${HEAD}void run(int b, int* v, int* f, int k, cudaEvent_t* e, cudaStream_t* s) {
      cudaMemcpyToSymbol(bias, &b, sizeof b);\n${branches}\nadd<<<1, 1>>>(v); }`);
    expect(places).toEqual(["copy-then-launch hard/hard.cu:4"]);
    expect(reasons).toEqual([]);
  });

  it.each([
    [300, 1, /`run` has too many paths/],
    [600, 0, /`run` passes the limit of 1000 copies, records and waits/],
  ])("says so when %i branches each copy or wait", async (count, found, reason) => {
    const copy = "cudaMemcpyAsync(v, h, 4, cudaMemcpyHostToDevice, s[0]);";
    const branches = times(count, (n) => `if (f[${n}]) ${copy} else cudaStreamSynchronize(s[1]);`);
    const { places, reasons } = await beside(`void run(int* v, int* f, cudaStream_t* s) {
      int* h; cudaMallocHost(&h, 4);\n${branches}\nh[0] = 1; }`);
    expect(places).toHaveLength(found);
    expect(reasons).toEqual([expect.stringMatching(reason)]);
  });

  it("says so when a dispatcher reaches many launches, each with many paths after it", async () => {
    const ops = times(400, (n) => `static void op${n}(int* v, cudaStream_t s) { add<<<1, 1, 0, s>>>(v); }`);
    const calls = times(400, (n) => `if (f[${n}]) op${n}(v, a); else f[0] = ${n};`);
    const { reasons } = await beside(`${HEAD}${ops}
      void run(int* v, int* f, cudaStream_t a, cudaStream_t b, cudaEvent_t e) {\n${calls}
      cudaEventRecord(e, a); cudaStreamWaitEvent(b, e); add<<<1, 1, 0, b>>>(v); }`);
    expect(reasons).toEqual([expect.stringMatching(/`run` has too many paths: a search stopped after \d+ steps/)]);
  });

  it("reads the first declarations of a file that has too many", async () => {
    const { places, reasons } = await beside(HAZARD + times(25_000, (n) => `int v${n};`));
    expect(places).toHaveLength(1);
    expect(reasons).toEqual([expect.stringMatching(/^hard\/hard.cu: has more than 25000 declarations/)]);
  });

  it.each([
    ["preprocessor lines", times(300_001, () => "#undef X"), /has more than 300000 preprocessor lines/],
    ["names", times(240_000, (n) => `void f${n}() {}`), /has more than 700000 names/],
  ])("skips a file with too many %s", async (_, text, reason) => {
    const { places, reasons } = await beside(`${HAZARD}${text}\n`);
    expect(places).toEqual([]);
    expect(reasons).toEqual([expect.stringMatching(reason)]);
  });

  it.each([
    ["a very large file", `static const char table[] = {${"1,".repeat(1_100_000)}};`],
    ["a file that passed a limit", times(25_000, (n) => `int v${n};`)],
  ])("offers no fix in %s", async (_, text) => {
    const checker = await checkerWith({ "hard/hard.cu": HAZARD + text, "plain/plain.cu": HAZARD });
    const fixed = checker.check().findings.map(({ at, fixes }) => [at.file, fixes().length > 0]);
    expect(fixed).toEqual([
      ["hard/hard.cu", false],
      ["plain/plain.cu", true],
    ]);
  });

  it("judges the first functions of a file that has too many", async () => {
    const { reasons } = await beside(times(1001, (n) => `void f${n}(cudaEvent_t e) { cudaEventSynchronize(e); }`));
    expect(reasons).toEqual([expect.stringMatching(/^hard\/hard.cu: has more than 1000 functions for one rule/)]);
  });

  it("cuts short calls that triple 60 times, and keeps the finding beside them", async () => {
    const calls = times(60, (n) => `static void f${n + 1}(cudaEvent_t e) { f${n}(e); f${n}(e); f${n}(e); }`);
    const { places, reasons } = await beside(`${HEAD}static void f0(cudaEvent_t e) { cudaEventRecord(e); }\n${calls}
      void run(int b, int* v, cudaEvent_t e) { f60(e); ${PAIR} }`);
    expect(places).toHaveLength(1);
    expect(reasons).toEqual([]);
  });

  it("skips a function with too many flow steps even one level deep", async () => {
    const { reasons } = await beside(`${HEAD}void run(int b, int* v) {
      auto step = [&] { ${"b;".repeat(1000)} }; ${"step();".repeat(200)} ${PAIR} }`);
    expect(reasons).toEqual([expect.stringMatching(/`run` passes the limit of 400000 flow steps/)]);
  });

  it("survives values that double 200 times", async () => {
    const values = times(200, (n) => `const int x${n + 1} = x${n} + x${n}; int* p${n + 1} = p${n} + x${n};`);
    const { places } = await beside(
      `${HEAD}void run(int x0, int* p0) {\n${values}\nint b = x200; int* v = p200; ${PAIR} }`,
    );
    expect(places).toHaveLength(1);
  });

  it("follows recursion, of functions, lambdas, classes and aliases, only once", async () => {
    const { places, reasons } =
      await beside(`${HEAD}struct A; struct B : A { A a; }; struct A : B { B b; }; typedef U T; typedef T U;
      void pong(int b, int* v, A a, T t);
      void ping(int b, int* v, A a, T t) { ${PAIR} a.go(); t.go(); pong(b, v, a, t); }
      void pong(int b, int* v, A a, T t) { auto self = [&](auto next) { next(next); }; self(self); ping(b, v, a, t); }
      void run(int b, int* v, A a, T t) { ping(b, v, a, t); }`);
    expect(places).toHaveLength(1);
    expect(reasons).toEqual([]);
  });

  it("follows files that include each other, or themselves, only once", async () => {
    const checker = await checkerWith({
      "a.h": `#include "b.h"\n#include "a.h"\n${HEAD}`,
      "b.h": '#include "a.h"\n',
      "body.inc": '#include "body.inc"\n',
      "run.cu": `#include "b.h"\n#include "run.cu"\nvoid run(int b, int* v) {\n#include "body.inc"\n${PAIR} }`,
    });
    expect(flagged(checker)).toEqual(["copy-then-launch run.cu:5"]);
  });

  it("is not held up by text that patterns could read in many ways", async () => {
    const checker = await checkerWith({
      "word.cu": `// ${"a".repeat(2_000_000)}\n#include ${"/**/".repeat(100)} HEADER\n${HAZARD}`,
    });
    expect(checker.check().findings[0].fixes()).not.toEqual([]);
  });

  it("names the function that is nested too deeply", async () => {
    const { reasons } = await beside(
      `${HEAD}void run(int b, int* v) ${"{".repeat(50_000)}${PAIR}${"}".repeat(50_000)}`,
    );
    expect(reasons).toEqual([expect.stringMatching(/^hard\/hard.cu: .*nested more than/)]);
  });

  it("keeps the other rules' findings when one rule fails", async () => {
    const task = { file: "plain.cu", run: () => JSON.parse("{") };
    const rules = [{ id: "broken", summary: "", prepare: () => () => [task] }, ...RULES];
    const checker = await checkerWith({ "plain.cu": HAZARD }, undefined, { rules });
    expect(flagged(checker)).toEqual(["copy-then-launch plain.cu:3"]);
    expect(checker.check().skipped).toEqual([{ file: "plain.cu", reason: expect.stringMatching(/^broken failed: /) }]);
  });

  it("keeps a finding whose fix fails", async () => {
    const at = { file: "a.c", start: 0, end: 1 };
    const finding = { rule: "broken", severity: "error", at, message: "", related: [], fixes: () => JSON.parse("{") };
    const rules = [{ id: "broken", summary: "", prepare: () => () => [{ file: "a.c", run: () => [finding] }] }];
    const { findings } = (await checkerWith({ "a.c": "x" }, undefined, { rules })).check();
    expect(findings.map(({ fixes }) => fixes())).toEqual([[]]);
  });
});
