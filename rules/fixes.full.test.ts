import { beforeAll, describe, expect, it } from "vitest";
import { fixesOf, flaggedCases } from "../test/support/case-fixes";
import { compileAll, compilers } from "../test/support/compile";
import { needs } from "../test/support/tools";

const available = Object.entries(compilers).map(([name, path]) => needs(name, path));

// One group for each rule, so that `-t RULE` compiles only that rule's cases.
describe.runIf(available.every(Boolean)).each([...new Set(flaggedCases.map(({ rule }) => rule))])(
  "fixed code of %s compiles (HIP, SYCL and MATLAB against stand-in headers)",
  (rule) => {
    const cases = flaggedCases.filter((each) => each.rule === rule);
    const errors = new Map();

    beforeAll(async () => {
      const projects = [];
      for (const each of cases) {
        const { offered, settle } = await fixesOf(each.files);
        const versions = new Map(
          [...offered.map(({ files }) => files), settle()].map((it) => [JSON.stringify(it), it]),
        );
        versions.delete(JSON.stringify(each.files));
        projects.push(...[...versions.values()].map((files) => ({ key: each.id, files })));
      }
      const found = await compileAll(projects.map(({ files }) => files));
      projects.forEach(({ key }, index) => errors.set(key, [...(errors.get(key) ?? []), ...found[index]]));
    }, 1_200_000);

    it.for(cases.map(({ id }) => id))("%s", (id, { skip }) => {
      skip(!errors.has(id), "no fix is offered");
      const header = /fatal error: (\S+): No such file/.exec(errors.get(id).join())?.[1];
      const sources = Object.values(cases.find((each) => each.id === id).files);
      skip(header !== undefined && sources.some((text) => text.includes(`<${header}>`)), `it needs ${header}`);
      expect(errors.get(id)).toEqual([]);
    });
  },
);
