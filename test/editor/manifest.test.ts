import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../server/workspace/assets";
import { RULES } from "../../rules/index";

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
  const files = [
    manifest.icon,
    manifest.vsce.readmePath,
    jsonValidation[0].url,
    ...walkthroughs[0].steps.map(({ media }) => media.markdown ?? media.svg),
  ];
  expect(files.filter((file) => !existsSync(packagePath(file)))).toEqual([]);
});

const read = (file) => readFileSync(packagePath(file), "utf8");
const page = read(manifest.vsce.readmePath);
const steps = walkthroughs[0].steps.map(({ description, media }) => description + read(media.markdown ?? media.svg));

test("the extension's page and its walkthrough name every rule, and only commands that the extension has", () => {
  const titles = commands.map(({ title }) => title);
  for (const text of [page, steps.join("\n")].map((text) => text.replace(/\s+/g, " "))) {
    expect(RULES.map(({ id }) => id).filter((id) => !text.includes(id))).toEqual([]);
    expect(titles).toEqual(expect.arrayContaining(text.match(/(?<=\*\*fencelint: )[^*]+/g)));
    expect(text).not.toMatch(/npm |fencelint check/);
  }
  expect(commands.map(({ command }) => command)).toEqual(
    expect.arrayContaining(steps.join().match(/(?<=\(command:)[^)]+/g)),
  );
});

test("the extension's page has no link or picture, since VS Code loads none from the package", () => {
  expect(page).not.toMatch(/\]\(|<img/);
});

test("the manual lists every command and setting", () => {
  const manual = read("docs/editors.md");
  expect([...commands.map(({ title }) => title), ...settings].filter((name) => !manual.includes(name))).toEqual([]);
});
