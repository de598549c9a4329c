import { describe, expect, it, vi } from "vitest";
import { Flows } from "../analysis/flow/flows";
import { checkerWith, flagged } from "../test/support/cases";

const times = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join(" ");
const COPY = "cudaMemcpyAsync(d, h, 4, cudaMemcpyHostToDevice, s);";
const BUSYWORK = times(400, (n) => `k += ${n};`);

/** `start` is line 1, and `body` follows a pinned buffer `h` and enough statements to make the flow a large one. */
async function check(start, body) {
  const checker = await checkerWith({
    "a.cu": `${start}\nint run(int* d, int* f, int k, cudaStream_t s) { int* h; cudaMallocHost(&h, 4); ${BUSYWORK}\n${body} }`,
  });
  return { places: flagged(checker), skipped: checker.check().skipped };
}

const ON_LINE_4 = { places: ["inflight-host-buffer a.cu:4"], skipped: [] };
const SILENT = { places: [], skipped: [] };

describe("a function with many returns", () => {
  const waiter = (wait) =>
    `struct Waiter { cudaStream_t s; Waiter(cudaStream_t t) : s(t) {} ~Waiter() { int k = 0; ${BUSYWORK} ${wait} } };
     static int send(int* d, int* h, int* f, cudaStream_t s) { Waiter w(s); ${COPY} ${times(60, (n) => `if (f[${n}]) return ${n};`)} return 0; }`.replace(
      "\n",
      " ",
    );

  it("runs its destructors on the later returns too, within the limit of steps", async () => {
    expect(await check(waiter("cudaStreamSynchronize(s);"), "send(d, h, f, s);\nh[0] = 1;")).toEqual(SILENT);
    expect(await check(waiter("cudaStreamQuery(0);"), "send(d, h, f, s);\nh[0] = 1;")).toEqual(ON_LINE_4);
  });
});

describe("a destructor that later returns share", () => {
  it("is run apart for a return at which the object holds something else", async () => {
    const start = `struct Waiter { cudaStream_t q; ~Waiter() { int k = 0; ${BUSYWORK} cudaStreamSynchronize(q); } }; static int send(int* d, int* h, int* f, cudaStream_t s) { cudaStream_t t; cudaStreamCreateWithFlags(&t, cudaStreamNonBlocking); Waiter w; w.q = s; if (f[0]) return 1; ${COPY} if (f[1]) { w.q = t; return 2; } return 0; }`;
    expect(await check(start, "send(d, h, f, s);\nh[0] = 1;")).toEqual(ON_LINE_4);
  });
});

describe("a destructor that a crowded flow does not follow", () => {
  it("may still be the wait", async () => {
    const lane = `struct Lane { cudaStream_t q; void drain() { cudaStreamSynchronize(q); } ~Lane() { int k = 0; ${BUSYWORK} drain(); } };`;
    const send = `static void send(int* d, int* h, cudaStream_t s) { Lane lane; lane.q = s; ${COPY} }`;
    const relay = `static void relay(int* d, int* h, cudaStream_t s) { send(d, h, s); }`;
    const calls = times(40, (n) => `relay(d + ${n}, h, s);`);
    expect((await check(`${lane} ${send} ${relay}`, `${calls}\nh[0] = 1;`)).places).toEqual([]);
  });
});

describe("a function that is called many times", () => {
  const logger = `std::mutex m; void note(const char* text) { m.lock(); int k = 0; ${times(20, () => "k++;")} m.unlock(); }`;

  it("is not taken to wait if it only takes its own lock", async () => {
    const calls = times(2000, (n) => `note("${n}");`);
    expect(await check(logger, `${COPY} ${calls}\nh[0] = 1;`)).toEqual(ON_LINE_4);
  });

  it("is followed again when a flag selects another branch", async () => {
    const finish = "void step(bool last) { if (last) cudaDeviceSynchronize(); }";
    expect(await check(finish, `${COPY} step(false); step(false); step(true);\nh[0] = 1;`)).toEqual(SILENT);
    expect(await check(finish, `${COPY} step(false); step(false);\nh[0] = 1;`)).toEqual(ON_LINE_4);
  });

  it.each([
    [
      "has other template arguments",
      "template <bool Wait> struct Step { static void end() { if (Wait) cudaDeviceSynchronize(); } };",
      `Step<false>::end(); ${COPY} Step<true>::end();`,
    ],
    [
      "raises a flag",
      "bool due; std::mutex m; void mark() { m.lock(); due = true; m.unlock(); } void settle() { if (due) cudaDeviceSynchronize(); due = false; }",
      `mark(); settle(); ${COPY} mark(); settle();`,
    ],
    [
      "calls another library's wait",
      "extern cudaStream_t own; std::mutex m; void settle() { m.lock(); rt_drain(own); m.unlock(); }",
      `s = own; settle(); ${COPY} settle();`,
    ],
    [
      "returns a singleton",
      "struct Pool { cudaStream_t all[2]; }; Pool& pool(int k) { static Pool one; return one; }",
      "cudaMemcpyAsync(d, h, 4, cudaMemcpyHostToDevice, pool(f[0]).all[0]); cudaStreamSynchronize(pool(f[1]).all[0]);",
    ],
    [
      "reads a variable that has changed",
      "cudaStream_t get(cudaStream_t* p) { return *p; }",
      `cudaStream_t t; cudaStreamCreateWithFlags(&t, cudaStreamNonBlocking); cudaStream_t now = t; cudaStreamSynchronize(get(&now)); ${COPY} now = s; cudaStreamSynchronize(get(&now));`,
    ],
  ])("is followed again when it %s", async (_, start, body) => {
    expect(await check(start, `${body}\nh[0] = 1;`)).toEqual(SILENT);
  });

  it("is followed again when it keeps its lock on one path", async () => {
    const start =
      "__constant__ int bias; __global__ void add(int* v) { *v += bias; } static std::mutex m; static bool closed; static bool enter() { m.lock(); if (closed) { m.unlock(); return false; } return true; }";
    const turn =
      "if (!enter()) return 1; cudaMemcpyToSymbolAsync(bias, f, 4, 0, cudaMemcpyHostToDevice, s); add<<<1, 1, 0, s>>>(d); cudaStreamSynchronize(s); m.unlock();";
    expect(await check(start, `${turn} ${turn}`)).toEqual(SILENT);
  });

  it("is followed again when the field that it returns has changed", async () => {
    const box = "struct Box { cudaStream_t q; cudaStream_t get() { return q; } };";
    const body = (last) =>
      `cudaStream_t t; cudaStreamCreateWithFlags(&t, cudaStreamNonBlocking); Box b; b.q = t; cudaStreamSynchronize(b.get()); ${COPY} b.q = ${last}; cudaStreamSynchronize(b.get());\nh[0] = 1;`;
    expect(await check(box, body("s"))).toEqual(SILENT);
    expect(await check(box, body("t"))).toEqual(ON_LINE_4);
  });
});

describe("a lambda that a callee calls after the flow has passed its limit", () => {
  it("is not followed, so the function around it is still analysed", async () => {
    const start = `void load(int* f) { auto add = [&](int k) { ${BUSYWORK} f[0] = k; }; cudaDeviceSynchronize(); ${times(500, (n) => `add(${n});`)} }`;
    const { places, skipped } = await check(start, `load(f); ${COPY}\nh[0] = 1;`);
    expect(places).toEqual(ON_LINE_4.places);
    expect(skipped.map(({ reason }) => reason)).toEqual([expect.stringContaining("one level deep")]);
  });
});

describe("a helper that only throws", () => {
  it("still leads to the handler", async () => {
    const start = "template <class F> [[noreturn]] void fail(F text) { throw Error(text()); }";
    const body = `try { ${COPY} if (k) fail([] { return "bad"; }); cudaStreamSynchronize(s); } catch (...) {\nh[0] = 1; }`;
    expect(await check(start, body)).toEqual(ON_LINE_4);
  });
});

describe("callers that many copies share", () => {
  it("are not lowered again for each copy, although they are too large to be kept", async () => {
    const senders = times(24, (n) => `void send${n}(int* d, cudaStream_t s) { ${COPY} }`);
    const caller = (n) =>
      `void run${n}(int* d, cudaStream_t s) { int k; send${n}(d, s); send${n + 12}(d, s); auto count = [&] { ${times(100, () => "k++;")} }; ${times(110, () => "count();")} }`;
    const callers = times(12, caller);
    const checker = await checkerWith({
      "a.cu": `int* h; void open() { cudaMallocHost(&h, 4); } ${senders} ${callers}`,
    });
    const lower = vi.spyOn(Flows.prototype, "lower");
    checker.check();
    const lowered = lower.mock.calls.flatMap(([{ name }, { watch }]) =>
      watch.length === 0 && name.startsWith("run") ? name : [],
    );
    lower.mockRestore();
    expect(lowered).toContain("run0");
    expect(lowered).toEqual([...new Set(lowered)]);
  });
});

describe("a pinned field that many functions set", () => {
  const severities = async (setters) => {
    const checker = await checkerWith({
      "a.cu": `struct Stage { int* h; }; void open(Stage* p) { cudaMallocHost(&p->h, 4); }
        ${times(setters, (n) => `void clear${n}(Stage* p) { p->h = 0; }`)}
        void send(Stage* p, int* d, cudaStream_t s) { cudaMemcpyAsync(d, p->h, 4, cudaMemcpyHostToDevice, s); p->h[0] = 1; }`,
    });
    return checker.check().findings.map(({ severity }) => severity);
  };

  it("gets a note, because some of them may give it pageable memory", async () => {
    expect(await severities(10)).toEqual(["error"]);
    expect(await severities(100)).toEqual(["note"]);
  });
});

describe("an object whose recording method a large flow has no room for", () => {
  it("is not said to be waited on without a record", async () => {
    const checker = await checkerWith({
      "a.cu": `struct Decoder { cudaEvent_t done; cudaStream_t s; Decoder() { cudaEventCreate(&done); }
          void mark() { cudaEventRecord(done, s); }
          void step() { cudaStreamWaitEvent(s, done, 0); mark(); } };
        void run(int k) { Decoder decoder; ${times(25_000, () => "k += 1;")} for (int i = 0; i < k; i++) decoder.step(); }`,
    });
    expect(flagged(checker)).toEqual([]);
  });
});

it("finds a stray step in a function that calls very many others", async () => {
  const helpers = times(80, (n) => `void step${n}(int* d, cudaStream_t s) { work<<<1, 1, 0, s>>>(d); }`);
  const checker = await checkerWith({
    "a.cu": `__global__ void work(int* d) { d[0]++; } ${helpers}
      void run(int* d, cudaStream_t s) { cudaMemset(d, 0, 4); ${times(80, (n) => `step${n}(d, s);`)} }`,
  });
  expect(flagged(checker)).toEqual(["stray-default-stream a.cu:2"]);
});
