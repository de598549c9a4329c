import { setFlagsFromString } from "node:v8";

/** Suits V8 to a run that is short and keeps most of what it allocates. Call it before the parser is loaded. */
export function tuneEngine(): void {
  // V8 complains on standard error about a flag that it does not know, and later versions may drop these.
  if (Number.parseInt(process.versions.v8) > 12) return;
  // Optimising the grammar's huge lexer function costs half a second, more than a check wins back.
  setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
  // The young generation reaches its full size in one step, so that survivors are copied less often.
  setFlagsFromString("--semi-space-growth-factor=16");
}
