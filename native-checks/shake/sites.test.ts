import { join } from "node:path";
import { expect, test } from "vitest";
import { createBench } from "../../test/support/fixture-bench";
import { createContext } from "../context";
import { shortName, withoutSignature } from "./names";
import { locate } from "./sites";

test.each([
  ["void ns::scale<float, 2>(float*, int)", "ns::scale<float, 2>", "scale"],
  ["(anonymous namespace)::Pool::put(void (*)(int)) const [clone .isra.0]", "(anonymous namespace)::Pool::put", "put"],
  ["main::{lambda(int)#1}::operator()(int) const", "main::{lambda(int)#1}::operator()", "operator"],
  ["operator()", "operator()", "operator"],
  ["triton_add_0", "triton_add_0", "triton_add_0"],
])("%s is trimmed", (name, ...trimmed) => {
  expect([withoutSignature(name), shortName(name)]).toEqual(trimmed);
});

/** The site of a launch of `fir`, where addr2line gives each of the program's frames these lines. */
async function siteOf(...answers) {
  const bench = createBench();
  bench.write("answers", answers.map((lines, index) => `0x${index}\n${lines.join("\n")}\n`).join(""));
  bench.script("bin/addr2line", 'cat "$BENCH/answers"');
  const modules = ["/cache/1f.so", "/cuda/libcupti.so.13.0", "/lib/libcuda.so.580.1"];
  const frames = [
    ...modules.map((module) => ({ module, offset: "0x99" })),
    ...answers.map((_, index) => ({ module: "/app", offset: `0x${index}` })),
  ];
  const env = { ...bench.env, PATH: `${join(bench.root, "bin")}:${bench.env.PATH}` };
  return (await locate([{ call: "cuLaunchKernel", kernel: "fir(float*)", frames }], createContext({ env })))[0];
}

const RUNTIME = [
  ["libcudart_static_333d", "??:?"],
  ["__cudaLaunchKernel", ":?"],
];
const STUB = "__device_stub__Z3firPf(float*)";

test("a launch is on the user's line, behind the runtime, the stub and the kernel's host function", async () => {
  const stub = [STUB, "/cuda/targets/x86_64-linux/include/crt/device_functions.h:2963", STUB, "/tmp/a.stub.c:14"];
  const user = ["fir(float*)", "/src/a.cu:4 (discriminator 3)", "filter", "/src/lib/../a.cu:11 (discriminator 3)"];
  const site = await siteOf(...RUNTIME, stub, user, ["main", "/src/a.cu:20"]);
  expect(site).toMatchObject({ kernel: "fir", function: "filter", path: "/src/a.cu", line: 11 });
});

test("with no debug information, it has a function, a module and an offset", async () => {
  const site = await siteOf(...RUNTIME, [STUB, "??:?"], ["filter(int)", "??:?"], ["main", "??:0"]);
  expect(site).toEqual({ call: "cuLaunchKernel", kernel: "fir", function: "filter", module: "/app", offset: "0x3" });
});
