import { describe, expect, it } from "vitest";
import { compileAll, compilers } from "../../../test/support/compile";
import { EXAMPLES, fixesOf } from "../../../test/support/symbol-fixes";
import { needs } from "../../../test/support/tools";

describe.runIf(needs("nvcc", compilers.nvcc) && needs("gcc", compilers.gcc))("the fixed examples", () => {
  it("compile", { timeout: 600_000 }, async () => {
    const projects = [];
    for (const [source] of Object.values(EXAMPLES)) projects.push(...(await fixesOf(source)).map(({ files }) => files));
    expect((await compileAll(projects)).flat()).toEqual([]);
  });
});
