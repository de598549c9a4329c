import { describe, expect, it } from "vitest";
import { fixed } from "../../test/support/fixed";

const KERNELS = `__global__ void produce(float* v) { *v = 1; }
__global__ void consume(const float* v, float* out) { *out = *v; }
__global__ void server(volatile int* go) { while (!*go) {} }
`;
const [PRODUCE, CONSUME] = ["produce<<<1, 1, 0, a>>>(v);", "consume<<<1, 1, 0, b>>>(v, out);"];

function fix(lines) {
  const made = ["cudaStream_t a, b;", "cudaStreamCreate(&a);", "cudaStreamCreate(&b);"];
  const body = [...made, ...lines].map((line) => `  ${line}\n`).join("");
  return fixed("unordered-streams", {
    "a.cu": `${KERNELS}void run(float* v, float* out, int n, volatile int* go) {\n${body}}\n`,
  });
}

describe("an event", () => {
  it("is made once for a loop, in both directions, and destroyed on every way out", async () => {
    expect(await fix(["for (int i = 0; i < n; ++i) {", `  ${PRODUCE}`, `  ${CONSUME}`, "  if (done()) return;", "}"]))
      .toMatchInlineSnapshot(`
      "add-event
         cudaStreamCreate(&b);
      +  cudaEvent_t a_to_b;
      +  cudaEventCreateWithFlags(&a_to_b, cudaEventDisableTiming);
      +  cudaEvent_t b_to_a;
      +  cudaEventCreateWithFlags(&b_to_a, cudaEventDisableTiming);
         for (int i = 0; i < n; ++i) {
      +    cudaStreamWaitEvent(a, b_to_a, 0);
           produce<<<1, 1, 0, a>>>(v);
      +    cudaEventRecord(a_to_b, a);
      +    cudaStreamWaitEvent(b, a_to_b, 0);
           consume<<<1, 1, 0, b>>>(v, out);
      -    if (done()) return;
      +    cudaEventRecord(b_to_a, b);
      +    if (done()) { cudaEventDestroy(a_to_b); cudaEventDestroy(b_to_a); return; }
         }
      +  cudaEventDestroy(a_to_b);
      +  cudaEventDestroy(b_to_a);"
    `);
  });

  it("is recorded only on the branch that does the work", async () => {
    expect(await fix(["if (n)", `  ${PRODUCE}`, CONSUME])).toMatchInlineSnapshot(`
      "add-event
         cudaStreamCreate(&b);
      -  if (n)
      +  cudaEvent_t a_to_b;
      +  cudaEventCreateWithFlags(&a_to_b, cudaEventDisableTiming);
      +  if (n) {
           produce<<<1, 1, 0, a>>>(v);
      +    cudaEventRecord(a_to_b, a);
      +  }
      +  cudaStreamWaitEvent(b, a_to_b, 0);
      +  cudaEventDestroy(a_to_b);"
    `);
  });

  it("is recorded before its stream is destroyed", async () => {
    expect(await fix([PRODUCE, "cudaStreamDestroy(a);", CONSUME])).toMatchInlineSnapshot(`
      "add-event
         produce<<<1, 1, 0, a>>>(v);
      +  cudaEvent_t a_to_b;
      +  cudaEventCreateWithFlags(&a_to_b, cudaEventDisableTiming);
      +  cudaEventRecord(a_to_b, a);
         cudaStreamDestroy(a);
      +  cudaStreamWaitEvent(b, a_to_b, 0);
      +  cudaEventDestroy(a_to_b);"
    `);
  });

  it("is declared outside a switch", async () => {
    expect(await fix(["switch (n) {", "case 1:", `  ${PRODUCE}`, `  ${CONSUME}`, "  break;", "}"]))
      .toMatchInlineSnapshot(`
      "add-event
         cudaStreamCreate(&b);
      +  cudaEvent_t a_to_b;
      +  cudaEventCreateWithFlags(&a_to_b, cudaEventDisableTiming);
           produce<<<1, 1, 0, a>>>(v);
      +    cudaEventRecord(a_to_b, a);
      +    cudaStreamWaitEvent(b, a_to_b, 0);
         }
      +  cudaEventDestroy(a_to_b);"
    `);
  });

  it.each([
    ["beside a kernel that polls", ["server<<<1, 1, 0, a>>>(go);", PRODUCE, CONSUME, "*go = 1;"]],
    ["where a jump passes its creation", ["if (n) goto late;", PRODUCE, "late:", CONSUME]],
    [
      "for a stream of another GPU",
      ["cudaSetDevice(1);", "cudaMemcpyAsync(v, out, 4, cudaMemcpyDeviceToDevice, a);", CONSUME],
    ],
  ])("is not offered %s", async (_, lines) => {
    expect(await fix(lines)).toBeUndefined();
  });
});

it("does not move a free away from the stream that still uses the memory", async () => {
  const lines = [
    "cudaMallocAsync(&v, 4, a);",
    "cudaStreamSynchronize(a);",
    CONSUME,
    "consume<<<1, 1, 0, a>>>(v, out + 1);",
  ];
  expect(await fix([...lines, "cudaFreeAsync(v, a);"])).toMatch(/^add-event/);
});
