import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../server/workspace/assets";

const manifest = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
const { commands, configuration, walkthroughs, jsonValidation } = manifest.contributes;
const settings = Object.keys(configuration.properties);

test("an untrusted workspace can set none of the settings that name a program", () => {
  expect(manifest.capabilities.untrustedWorkspaces.restrictedConfigurations).toEqual(
    settings.filter((name) => name.startsWith("fencelint.fixtures.")),
  );
});

test("the extension runs where the files are", () => {
  expect(manifest.extensionKind).toEqual(["workspace"]);
});

test("every file that the manifest names exists", () => {
  const files = [manifest.icon, jsonValidation[0].url, ...walkthroughs[0].steps.map(({ media }) => media.markdown)];
  expect(files.filter((file) => !existsSync(packagePath(file)))).toEqual([]);
});

test("the manual lists every command and setting", () => {
  const manual = readFileSync(packagePath("docs/editors.md"), "utf8");
  expect([...commands.map(({ title }) => title), ...settings].filter((name) => !manual.includes(name))).toEqual([]);
});
