import { beforeAll, describe, expect, it } from "vitest";
import { fixesOf, flaggedCases } from "../test/support/case-fixes";
import { compileAll, compilers } from "../test/support/compile";
import { needs } from "../test/support/tools";

/** Cases that do not compile even before a fix. A fix must add no error to theirs. */
const FRAGMENTS = { "copy-then-launch/tbb-lambda.cu": "it needs TBB's headers" };

const available = Object.entries(compilers).map(([name, path]) => needs(name, path));

// One group for each rule, so that `-t RULE` compiles only that rule's cases.
describe.runIf(available.every(Boolean)).each([...new Set(flaggedCases.map(({ rule }) => rule))])(
  "fixed code of %s compiles (HIP and SYCL against stand-in headers)",
  (rule) => {
    const cases = flaggedCases.filter((each) => each.rule === rule);
    const errors = new Map();
    const wording = (line) => line.replace(/^.*?error[^:]*: /, "");

    beforeAll(async () => {
      const projects = [];
      for (const each of cases) {
        const { offered, settle } = await fixesOf(each.files);
        const versions = new Map(
          [...offered.map(({ files }) => files), settle()].map((it) => [JSON.stringify(it), it]),
        );
        versions.delete(JSON.stringify(each.files));
        projects.push(...[...versions.values()].map((files) => ({ key: each.id, files })));
        if (each.id in FRAGMENTS) projects.push({ key: `original ${each.id}`, files: each.files });
      }
      const found = await compileAll(projects.map(({ files }) => files));
      projects.forEach(({ key }, index) => errors.set(key, [...(errors.get(key) ?? []), ...found[index]]));
    }, 1_200_000);

    it.for(cases.map(({ id }) => id))("%s", (id, { skip }) => {
      skip(!errors.has(id), "no fix is offered");
      const before = (errors.get(`original ${id}`) ?? []).map(wording);
      expect(before.length > 0, "it is listed as a fragment only if it does not compile").toBe(id in FRAGMENTS);
      expect(errors.get(id).filter((line) => !before.includes(wording(line)))).toEqual([]);
    });
  },
);
