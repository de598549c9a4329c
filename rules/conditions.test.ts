/** A copy under one condition and its wait under another are safe exactly when the first implies the second. */
import fc from "fast-check";
import { expect, it } from "vitest";
import { checkerWith } from "../test/support/cases";

const ATOMS = {
  a: ({ a }) => a,
  "!b": ({ b }) => !b,
  "n > 0": ({ n }) => n > 0,
  "n == 0": ({ n }) => n === 0,
  "n < 2": ({ n }) => n < 2,
};
const INPUTS = [false, true].flatMap((a) => [false, true].flatMap((b) => [-1, 0, 1, 2].map((n) => ({ a, b, n }))));

const atom = fc.constantFrom(...Object.entries(ATOMS).map(([text, holds]) => ({ text, holds })));
const joined = (part) =>
  fc.tuple(part, fc.boolean(), part).map(([left, both, right]) => ({
    text: `(${left.text} ${both ? "&&" : "||"} ${right.text})`,
    holds: (input) => (both ? left.holds(input) && right.holds(input) : left.holds(input) || right.holds(input)),
  }));
const condition = fc.oneof(atom, joined(fc.oneof(atom, joined(atom))));

const form = fc.constantFrom(
  (test, step) => `if (${test}) ${step}`,
  (test, step) => `{ const bool due = ${test}; if (due) ${step} }`,
  (test, step) => `{ bool due = false; if (${test}) due = true; if (due) ${step} }`,
  (test, step) => `[&] { if (!(${test})) return; ${step} }();`,
  (test, step) => `[&](bool due) { if (due) ${step} }(${test});`,
);

it("reports a read if, and only if, some input copies and does not wait", () =>
  fc.assert(
    fc.asyncProperty(condition, condition, form, form, async (copies, waits, first, second) => {
      const checker = await checkerWith({
        "a.cu": `int run(int* d, cudaStream_t s, bool a, bool b, int n) { int* h; cudaMallocHost(&h, 4);
          ${first(copies.text, "cudaMemcpyAsync(h, d, 4, cudaMemcpyDeviceToHost, s);")}
          ${second(waits.text, "cudaStreamSynchronize(s);")}
          return h[0]; }`,
      });
      expect(checker.check().findings.length).toBe(Number(INPUTS.some((x) => copies.holds(x) && !waits.holds(x))));
    }),
    { seed: 20261231, numRuns: 150 },
  ));
