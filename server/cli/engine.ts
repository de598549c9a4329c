import { setFlagsFromString } from "node:v8";

/** Suits V8 to a short run. Call it before the parser is loaded. */
export function tuneEngine(): void {
  // V8 complains on standard error about a flag that it does not know, and later versions may drop these.
  if (Number.parseInt(process.versions.v8) > 12) return;
  // Optimising the grammar's huge lexer function costs half a second, more than a check wins back.
  setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
}
