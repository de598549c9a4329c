import { expect, it } from "vitest";
import { dependsOn, either, pathOf } from "./values";

const local = (name) => pathOf({ kind: "local", key: `<${name}>`, name });

it("finds a variable among more options than a key can spell", () => {
  const variables = Array.from({ length: 20 }, (_, index) => local(`a_variable_with_a_long_name_${index}`));
  const choice = either(variables);
  expect(choice.key).not.toContain(variables[7].key);
  expect(dependsOn(choice, variables[7])).toBe(true);
  expect(dependsOn(choice, local("other"))).toBe(false);
});
