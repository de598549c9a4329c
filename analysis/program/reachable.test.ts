import fc from "fast-check";
import { expect, it } from "vitest";
import { Cell, Memory } from "../facts/memory";
import { reachable } from "./reachable";

const node = fc.nat(9);
const step = fc.record({ change: fc.boolean(), at: node, edges: fc.array(node, { maxLength: 3 }), goal: fc.nat(5) });

it("answers as a fresh search does, whatever was asked or changed before", () => {
  fc.assert(
    fc.property(fc.array(step, { minLength: 40, maxLength: 80 }), (steps) => {
      const memory = new Memory();
      const graph = Array.from({ length: 10 }, () => ({ cell: new Cell(), edges: [], goal: false }));
      const read = (at) => (memory.read(graph[at].cell), graph[at]);
      const leads = reachable(
        memory,
        (at) => read(at).goal,
        (at) => read(at).edges,
      );
      for (const { change, at, edges, goal } of steps) {
        if (change) memory.changed(Object.assign(graph[at], { edges, goal: goal === 0 }).cell);
        const reached = new Set([at]);
        for (const each of reached) for (const next of graph[each].edges) reached.add(next);
        expect(leads(at)).toBe([...reached].some((each) => graph[each].goal));
      }
    }),
  );
});

it("looks at each node of a long chain once", () => {
  let looks = 0;
  const leads = reachable(
    new Memory(),
    (at) => (looks++, at === 50_000),
    (at) => [at + 1],
  );
  expect([0, 1, 25_000].map(leads)).toEqual([true, true, true]);
  expect(looks).toBe(50_001);
});
