/** Fuzzes the build-file readers: `npx tsx test/fuzz/builds.ts SECONDS [FIRST_SEED]`. */
import { runInNewContext } from "node:vm";
import { fuzzBuilds } from "./build-inputs";

/** CPU time for one input, past which it counts as a hang. */
const SLOW_MICROSECONDS = 3_000_000;

/** An input that never ends is interrupted after this long. */
const STUCK_MILLISECONDS = 60_000;

const seconds = Number(process.argv[2] ?? 60);
const first = Number(process.argv[3] ?? Math.floor(Math.random() * 1e9));
const end = Date.now() + seconds * 1000;
let seed = first;
let failures = 0;
console.log(`starting at seed ${first}`);
for (; Date.now() < end; seed++) {
  const before = process.cpuUsage();
  try {
    runInNewContext("fuzzBuilds(seed)", { fuzzBuilds, seed }, { timeout: STUCK_MILLISECONDS });
    const { user } = process.cpuUsage(before);
    if (user > SLOW_MICROSECONDS) throw new Error(`took ${Math.round(user / 1000)} ms`);
  } catch (error) {
    failures++;
    console.log(`seed ${seed}: ${error instanceof Error ? error.stack?.split("\n", 3).join(" ") : String(error)}`);
  }
}
console.log(`${seed - first} inputs, ${failures} failures`);
process.exitCode = failures > 0 ? 1 : 0;
