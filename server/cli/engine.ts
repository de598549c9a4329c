import { getHeapStatistics, setFlagsFromString } from "node:v8";

/** V8 complains on standard error about a flag that it does not know, and later versions may drop these. */
const KNOWS_FLAGS = Number.parseInt(process.versions.v8) <= 13;
/** Nearly all that survives the nursery is kept to the end, so a full collection below this size only costs time. */
const UNCOLLECTED_BYTES = 180e6;
/** How far the heap grows between full collections. In an editor each one holds up a keystroke. */
const GROWTH_PERCENT = { check: 20, editor: 45 };
/** The same while the heap is small. It may stay in force for a whole step, in which the live heap passes 100 MB. */
const EARLY_GROWTH_PERCENT = 200;
const PACING_MS = 50;
let paced = -Infinity;

/** Suits V8 to the analysis. Call it before the parser is loaded. */
export function tuneEngine(use: keyof typeof GROWTH_PERCENT): void {
  if (!KNOWS_FLAGS) return;
  // Optimising the grammar's huge lexer function costs half a second, more than a check wins back.
  setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
  // Most of the analysis is warm rather than hot: optimising it early, with deep inlining, costs more than it saves.
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=60 --max-inlined-bytecode-size-absolute=600");
  if (process.versions.v8.startsWith("11.")) setFlagsFromString("--interrupt-budget=500000");
  // A large nursery, no threads, and little slack above the live heap.
  setFlagsFromString("--semi-space-growth-factor=16 --no-parallel-scavenge");
  setFlagsFromString(`--heap-growing-percent=${GROWTH_PERCENT[use]}`);
}

/** Lets the early collections set a far limit for the next one. Call it between the steps of a check. */
export function paceCollector(): void {
  if (!KNOWS_FLAGS || performance.now() - paced < PACING_MS) return;
  paced = performance.now();
  const times = UNCOLLECTED_BYTES / getHeapStatistics().used_heap_size;
  setFlagsFromString(`--heap-growing-percent=${times > 3 ? EARLY_GROWTH_PERCENT : GROWTH_PERCENT.check}`);
}
