import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { folderWith } from "../../test/support/folders";
import { ENCODINGS } from "../../test/support/hazards";
import { packagePath } from "./assets";
import { readConfigFile, toConfig } from "./config-file";
import { CONFIG_SCHEMA } from "./config-schema";

function read(contents) {
  const parsed = readConfigFile(join(folderWith({ "fencelint.json": contents }), "fencelint.json"));
  return parsed.errors ? parsed : { value: toConfig(parsed.value, "") };
}
const errors = (contents) => read(contents).errors.map(({ place, message }) => `${place.start.line + 1}: ${message}`);

test("the schema is valid JSON Schema", () => {
  expect(new Ajv().validateSchema(CONFIG_SCHEMA)).toBe(true);
});

test("maps to the analysis settings", () => {
  const models = [{ name: "gpu::put", effect: "copy-to-symbol", symbol: 1, source: 2 }];
  const macros = { A: true, B: false, C: 0, D: "x" };
  expect(read({ concurrentExports: false, perThreadDefaultStream: true, macros, models }).value.settings).toEqual({
    concurrentExports: false,
    perThreadDefaultStream: true,
    macros: { A: "1", B: false, C: "0", D: "x" },
    models,
  });
});

test.each(Object.entries(ENCODINGS))("reads %s, with comments and a trailing comma", (_, save) => {
  expect(read(save('{\n"baseline": "ci\\\\known.json", /* why */\n}\n')).value.baseline).toBe("ci/known.json");
});

test("an empty file means the defaults", () => {
  expect(read("// nothing\n").value.settings.concurrentExports).toBeUndefined();
});

test("the example in the manual is valid", () => {
  const example = /```jsonc\n([^]*?)```/.exec(readFileSync(packagePath("docs/configuration.md"), "utf8"))[1];
  expect(read(example).value.excluded.has("third_party/a.cu")).toBe(true);
});

test.each([
  ['{\n"exlude": []}', '2: Unknown key "exlude". Did you mean "exclude"?'],
  ['{"rules": {\n\n"copy-than-launch": "off"}}', '3: Unknown key "copy-than-launch". Did you mean "copy-then-launch"?'],
  [
    '{"rules": {"copy-then-launch": "warn"}}',
    '1: "rules.copy-then-launch" must be one of error, warning, note, off. Did you mean "warning"?',
  ],
  ['{"exclude": "vendor"}', '1: "exclude" must be an array.'],
  ['{"exclude": ["a",\n""]}', '2: "exclude[1]" must not be empty.'],
  ['{"overrides": [{"files": ["a"]}]}', '1: "overrides[0]" needs the key "rules".'],
  ['{"macros": {"A=1": true}}', '1: "A=1" is not a macro name.'],
  ['{"macros": {"A": null}}', '1: "macros.A" must be a boolean or a number or a string.'],
  ['{"models": [{"name": "f", "effect": "lock"}]}', '1: "models[0]" needs the key "mutex".'],
  ['{"models": [{"name": "f", "effect": "lock",\n"mutex": 0}]}', '2: "models[0].mutex" must be >= 1.'],
  [
    '{"models": [{"name": "f", "effect": "allocate-pinned", "targt": 1}]}',
    '1: Unknown key "targt". Did you mean "target"?',
  ],
  ['{"exclude": [],\n"exclude": []}', '2: The key "exclude" is given twice.'],
  ['{"version": 2, "future": 1}', "1: Format version 2 needs a newer fencelint. This one reads version 1."],
  ['{"exclude": []\n"rules": {}}', '2: This is not valid JSON: comma expected at "rules".'],
  ["{\n<<<<<<< HEAD\n}", "2: This is not valid JSON: a merge conflict is unresolved."],
  ["[]", "1: The file must be an object."],
  ["\0\0\0\0", "1: This file is unusable (binary data, not text)."],
])("explains %j", (text, message) => {
  expect(errors(text)).toEqual([message]);
});

test.each([
  ['{"exlude": [], "rules": {"copy-then-launch": "off", "nonsense": "off"}}'],
  ['{"exclude": [] "rules": {"copy-then-launch": "off"}, "overrides": [{"files": ["a"]}], "include": [""]}'],
])("keeps the valid part of %j", (text) => {
  const config = toConfig(read(text).salvaged, "");
  expect(config).toMatchObject({ rules: { "copy-then-launch": "off" }, overrides: [] });
  expect([Object.keys(config.rules).length, config.included.has("a.c")]).toEqual([1, true]);
});

test("survives any depth of nesting", () => {
  expect(errors("[".repeat(100_000))).toEqual(["1: This file is nested too deeply."]);
});

test.each(["nvcc", "launcher", "fixtures", "__proto__"])("cannot name a command through %s", (key) => {
  expect(errors(`{"${key}": {"command": "x"}}`)[0]).toContain(`Unknown key "${key}"`);
});
