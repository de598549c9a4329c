/** What real files have in front of a hazard. rules/invariance.full.test.ts rewrites whole files, and appends to them. */
import { expect, it } from "vitest";
import { checkerWith, flagged } from "./support/cases";

const HEAD = "__constant__ int bias;\n__global__ void add(int* v) { *v += bias; }\n";
const BODY = "(int b, int* v) { cudaMemcpyToSymbol(bias, &b, sizeof b); add<<<1, 1>>>(v); }";
const EXPORTS = `#ifdef _WIN32
#define API __declspec(dllexport)
#define CALL __stdcall
#else
#define API __attribute__((visibility("default")))
#define CALL
#endif`;

it.each([
  ["an upper-case extension", "void run", "A.CU"],
  ["a folder with spaces, brackets and accents", "void run", "my [v2] (é)/a.cu"],
  ["export and calling-convention macros", `${EXPORTS}\nextern "C" API void CALL run`],
  ["such macros from outside the workspace", "LIB_EXPORT void LIB_CALL run"],
  ["an export macro around the return type", "LIB_API(void) run"],
  ["their expansions", "__declspec(dllexport) void __cdecl run"],
  ["a spliced name", "vo\\\nid run"],
  ["a merge conflict", "<<<<<<< ours\nint n = 1;\n=======\nint n = 2;\n>>>>>>> theirs\nvoid run"],
  [
    "a merge conflict that opens a brace on each side",
    "void other(int n) {\n<<<<<<< ours\n  if (n) {\n=======\n  if (!n) {\n>>>>>>> theirs\n  }\n}\nvoid run",
  ],
  ["a half-typed call", "void other(int n) {\n  call(n,\n}\nvoid run"],
  ["a half-typed string", 'void other() {\n  puts("open\n}\nvoid run'],
  ["a half-typed block", "void other(int n) {\n  if (n) {\n}\nvoid run"],
  ["a half-typed declaration", "static int\nstruct {\n};\nvoid run"],
])("a hazard is found after %s", async (_, before, path = "a.cu") => {
  const text = HEAD + before + BODY;
  expect(flagged(await checkerWith({ [path]: text }))).toEqual([`copy-then-launch ${path}:${text.split("\n").length}`]);
});
