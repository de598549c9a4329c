import { describe, expect, it } from "vitest";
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

describe("a definition of a common name that the file does not include", () => {
  const WAIT = "void settle() { cudaDeviceSynchronize(); }";
  const FLAGGED = ["inflight-host-buffer a/src/run.cu:6"];
  const withStart = (start) => UPLOAD.replace("void settle();", start);
  const elsewhere = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`c/${n}.c`, "int settle, Guard;"]));
  const places = async (files) => flagged(await checkerWith({ ...elsewhere, ...files }));

  it("differs from that of a rare name, which counts wherever it is", async () => {
    expect(flagged(await checkerWith({ "b/src/util.cu": WAIT, "a/src/run.cu": withStart("") }))).toEqual([]);
  });

  it.each(["void settle() noexcept;", "auto settle() -> void;", "#define API(type) type\nAPI(void) settle();"])(
    "counts in a header of another module, given the prototype %s",
    async (prototype) => {
      const files = {
        "include/api.h": prototype,
        "b/src/impl.cuh": WAIT,
        "b/src/util.cu": '#include "impl.cuh"',
        "a/src/run.cu": withStart('#include "api.h"'),
      };
      expect(await places(files)).toEqual([]);
    },
  );

  it("counts in another module only if something declares it", async () => {
    const other = { "b/src/util.cu": WAIT };
    expect(await places({ ...other, "a/src/run.cu": withStart("") })).toEqual(FLAGGED);
    expect(await places({ ...other, "a/src/run.cu": UPLOAD })).toEqual([]);
    expect(await places({ ...other, "a/src/run.cu": withStart('#include "u.h"'), "a/u.h": "void settle();" })).toEqual(
      [],
    );
  });

  it("counts if both files include a header that names it", async () => {
    const files = {
      "common/u.h": "DECLARE_ELSEWHERE(settle)",
      "b/src/util.cu": `#include "../../common/u.h"\n${WAIT}`,
      "a/src/run.cu": withStart('#include "../../common/u.h"'),
    };
    expect(await places(files)).toEqual([]);
  });

  it.each([
    ["is installed under another path", "#include <lib/guard.h>", '#include "guard.h"', []],
    ["nothing is seen to include", '#include "generated.h"', "", []],
    ["belongs to another module", '#include "generated.h"', '#include "guard.h"', FLAGGED],
  ])("as a class in a header that %s", async (_, include, own, expected) => {
    const files = {
      "b/src/guard.h": "struct Guard { Guard() { cudaDeviceSynchronize(); } };",
      "b/src/guard.cu": own,
      "a/src/run.cu": withStart(include).replace("settle();", "Guard guard;"),
    };
    expect(await places(files)).toEqual(expected);
  });
});

it("follows a global function pointer that is named like a standard function", async () => {
  const start = "static void wait() { cudaDeviceSynchronize(); } void (*forward)() = wait;";
  const text = UPLOAD.replace("void settle();", start).replace("settle();", "forward();");
  expect(flagged(await checkerWith({ "a.cu": text }))).toEqual([]);
});
