import { setFlagsFromString } from "node:v8";

/** V8 complains on standard error about a flag that it does not know, and later versions may drop these. */
const KNOWS_FLAGS = Number.parseInt(process.versions.v8) <= 13;
/** How far the heap grows between full collections. In an editor each one holds up a keystroke. */
const GROWTH_PERCENT = { check: 20, editor: 30 };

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
