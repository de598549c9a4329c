import { setFlagsFromString } from "node:v8";

/** Suits V8 to the analysis. Call it before the parser is loaded. */
export function tuneEngine(): void {
  // V8 complains on standard error about a flag that it does not know, and later versions may drop these.
  if (Number.parseInt(process.versions.v8) > 12) return;
  // Optimising the grammar's huge lexer function costs half a second, more than a check wins back.
  setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
  // Most of the analysis is warm rather than hot: optimising it early, with deep inlining, costs more than it saves.
  setFlagsFromString(
    "--max-inlined-bytecode-size-cumulative=60 --max-inlined-bytecode-size-absolute=600 --interrupt-budget=500000",
  );
  // Most of what survives is kept to the end: a large nursery, no threads, and little slack above the live heap.
  setFlagsFromString("--semi-space-growth-factor=16 --no-parallel-scavenge --heap-growing-percent=20");
}
