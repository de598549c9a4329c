import { describe, expect, it } from "vitest";
import { DEFAULT_SETTINGS } from "../analysis/settings";
import { checkerWith, flagged } from "../test/support/cases";

const HEAD =
  "__constant__ int bias; __global__ void add(int* v) { *v += bias; } __global__ void fill(int* v) { *v = 1; } void rest(cudaStream_t) {}\n";
const COPY = "cudaMemcpyToSymbol(bias, &b, sizeof b);";
const PINNED = "int* h; cudaMallocHost(&h, 4);";
const UPLOAD = "cudaMemcpyAsync(v, h, 4, cudaMemcpyHostToDevice, s);";
const EVENT = "cudaEvent_t e; cudaEventCreate(&e);";
const model = (each) => ({ models: [each] });

// [what is set, the settings, the body of an exported function, the rule, whether it is flagged without the settings,
// and the rule that flags it otherwise]
const ROWS = [
  ["concurrentExports", { concurrentExports: false }, `${COPY} add<<<1, 1>>>(v);`, "copy-then-launch", true],
  [
    "perThreadDefaultStream",
    { perThreadDefaultStream: true },
    `static std::mutex m; std::lock_guard<std::mutex> g(m); ${COPY} add<<<1, 1>>>(v);`,
    "copy-then-launch",
    false,
  ],
  [
    "a macro that is unset",
    { macros: { OLD: false } },
    `\n#ifdef OLD\n${COPY} add<<<1, 1>>>(v);\n#endif\n`,
    "copy-then-launch",
    true,
  ],
  [
    "copy-to-symbol",
    model({ name: "gpu::put", effect: "copy-to-symbol", symbol: 1, source: 2 }),
    "gpu::put(bias, &b); add<<<1, 1>>>(v);",
    "copy-then-launch",
    false,
  ],
  [
    "lock-guard",
    model({ name: "Hold", effect: "lock-guard" }),
    `static Gate m; Hold g(m); ${COPY} add<<<1, 1>>>(v);`,
    "copy-then-launch",
    true,
  ],
  [
    "lock",
    model({ name: "take", effect: "lock", mutex: 1 }),
    `static Gate m; take(&m); ${COPY} add<<<1, 1>>>(v);`,
    "copy-then-launch",
    true,
  ],
  [
    "allocate-pinned",
    model({ name: "grab", effect: "allocate-pinned" }),
    `int* h = (int*)grab(4); ${UPLOAD} *h = 1;`,
    "inflight-host-buffer",
    false,
  ],
  [
    "copy-async",
    model({ name: "send", effect: "copy-async", target: 1, source: 2, stream: 3 }),
    `${PINNED} send(v, h, s); *h = 1;`,
    "inflight-host-buffer",
    false,
  ],
  [
    "wait-stream",
    model({ name: "rest", effect: "wait-stream", stream: 1 }),
    `${PINNED} ${UPLOAD} rest(s); *h = 1;`,
    "inflight-host-buffer",
    true,
  ],
  [
    "wait-device",
    model({ name: "settle", effect: "wait-device" }),
    `${PINNED} ${UPLOAD} settle(); *h = 1;`,
    "inflight-host-buffer",
    true,
  ],
  [
    "release",
    model({ name: "drop", effect: "release", target: 1 }),
    `${PINNED} ${UPLOAD} drop(h);`,
    "inflight-host-buffer",
    false,
  ],
  [
    "wait-event",
    model({ name: "after", effect: "wait-event", event: 2, stream: 1 }),
    `${EVENT} after(s, e);`,
    "unrecorded-event",
    false,
  ],
  [
    "record-event",
    model({ name: "mark", effect: "record-event", event: 1, stream: 2 }),
    `${EVENT} mark(e, s); fill<<<1, 1, 0, s>>>(v); cudaStreamWaitEvent(t, e); add<<<1, 1, 0, t>>>(v);`,
    "unrecorded-event",
    false,
    "unordered-streams",
  ],
];

describe("settings", () => {
  it.each(ROWS)(
    "%s changes the verdict, also in a running checker",
    async (_, settings, body, rule, before, otherwise) => {
      // A function that ignores the streams which it is given has a finding for that.
      const streams = /\bs\b/.test(body) ? ", cudaStream_t s, cudaStream_t t" : "";
      const checker = await checkerWith({ "a.cu": `${HEAD}void run(int b, int* v${streams}) { ${body} }\n` });
      const rules = () => flagged(checker).map((place) => place.split(" ")[0]);
      const without = otherwise ? [otherwise] : [];
      expect(rules()).toEqual(before ? [rule] : without);
      checker.configure({ ...DEFAULT_SETTINGS, ...settings });
      expect(rules()).toEqual(before ? without : [rule]);
    },
  );
});
