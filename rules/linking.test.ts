import { expect, it } from "vitest";
import { checkerWith, flagged } from "../test/support/cases";

const UPLOAD = `void settle();
void run(int* d, cudaStream_t s) {
  int* h; cudaMallocHost(&h, 4);
  cudaMemcpyAsync(d, h, 4, cudaMemcpyHostToDevice, s);
  settle();
  h[0] = 1;
}`;

it.each([
  ["src/run.cu", "src/util.cu", []],
  ["src/fft/test/run.cu", "test/util.cu", []],
  ["src/run.cu", "test/util.cu", ["inflight-host-buffer src/run.cu:6"]],
])("a call in %s and a definition in %s give %j", async (user, home, places) => {
  const checker = await checkerWith({ [user]: UPLOAD, [home]: "void settle() { cudaDeviceSynchronize(); }" });
  expect(flagged(checker)).toEqual(places);
});

it("judges a wait that is handed to a checking helper as a value", async () => {
  const checker = await checkerWith({
    "a.cu": `__global__ void bump(float* p) { *p += 1; }
template <class F, class... X> void call(F f, X... x) { if (f(x...)) abort(); }
void run(float* d, cudaStream_t a, cudaStream_t b) {
  cudaEvent_t e; cudaEventCreate(&e);
  bump<<<1, 1, 0, a>>>(d);
  call(cudaStreamWaitEvent, b, e, 0);
  bump<<<1, 1, 0, b>>>(d);
}`,
  });
  expect(flagged(checker)).toEqual(["unrecorded-event a.cu:6"]);
});
