import { expect, it } from "vitest";
import { computed, constant, dependsOn, either, mentions, pathOf, resultOfCall, stepped, substitute } from "./values";

const local = (name) => pathOf({ kind: "local", key: `<${name}>`, name });
const field = (path, name) => stepped(path, { kind: "field", name });
const at = (path, index) => stepped(path, { kind: "index", index });

it("finds a variable among more options than a key can spell", () => {
  const variables = Array.from({ length: 20 }, (_, index) => local(`a_variable_with_a_long_name_${index}`));
  const choice = either(variables);
  expect(choice.key).not.toContain(variables[7].key);
  expect(dependsOn(choice, variables[7])).toBe(true);
  expect(dependsOn(choice, local("other"))).toBe(false);
});

it("tells a part of a value from text that looks like it", () => {
  const next = computed("+", [local("i"), constant(12)]);
  const stream = field(at(local("all"), next), "stream");
  expect([next, local("i"), local("all"), constant(12)].map((part) => mentions(stream, part))).not.toContain(false);
  expect([constant(1), field(local("all"), "stream")].map((part) => mentions(stream, part))).not.toContain(true);
});

it("replaces an input in indexes and in the arguments of accessors", () => {
  const picked = (index) => at(resultOfCall("table", [index]), computed("*", [index, constant(2)]));
  const replaced = substitute(picked(local("i")), ({ root }) => (root.name === "i" ? local("j") : undefined));
  expect(replaced.key).toBe(picked(local("j")).key);
});
