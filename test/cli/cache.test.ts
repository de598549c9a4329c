import { spawn } from "node:child_process";
import { readFileSync, readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { finish } from "../../rules/checker";
import { Cache, digestOf, userCache } from "../../server/workspace/cache";
import { ProjectFiles } from "../../server/workspace/project-files";
import { Workspace } from "../../server/workspace/workspace";
import { COMMAND } from "../support/command";
import { folderWith, projectWith, put } from "../support/folders";
import { LOCK_PER_UNIT, lockPerType } from "../support/hazards";
import { check, checkJson, repositoryWith } from "./run";

let folder, analyses;
beforeEach(() => {
  const home = folderWith();
  folder = join(home, "fencelint/results");
  vi.stubEnv("XDG_CACHE_HOME", home);
  analyses = vi.spyOn(ProjectFiles.prototype, "send");
});
afterEach(() => {
  vi.unstubAllEnvs();
  analyses.mockRestore();
});

test("an unchanged tree is not analysed again, and prints the same, fixes included", async () => {
  const root = projectWith({ ...LOCK_PER_UNIT, "a.cpp": lockPerType() });
  await check(root, "--format", "concise");
  const cold = await check(root, "--format", "sarif", "--no-cache");
  expect(await check(root, "--format", "sarif")).toEqual(cold);
  analyses.mockClear();
  expect(await check(root, "--format", "sarif")).toEqual(cold);
  expect((await checkJson(root, "a.cpp")).places).toEqual(["a.cpp:4"]);
  expect(analyses).not.toHaveBeenCalled();
});

test("follows contents whatever their time and size, names, the configuration and --rule", async () => {
  const root = projectWith({ "a.cpp": `#ifndef SKIP\n${lockPerType()}#endif\n` });
  const places = async (...args) => (await checkJson(root, ...args)).places;
  const path = join(root, "a.cpp");
  expect(await places("--rule", "copy-then-launch")).toEqual([]);
  expect(await places()).toEqual(["a.cpp:5"]);
  put(root, { "fencelint.json": { macros: { SKIP: true } } });
  expect(await places()).toEqual([]);
  put(root, { "fencelint.json": {} });
  const { mtime } = statSync(path);
  const source = readFileSync(path, "utf8");
  writeFileSync(path, source.replace("static", "extern"));
  utimesSync(path, mtime, mtime);
  expect(await places()).toEqual([]);
  expect((await checkJson(projectWith({ "b.cpp": source }))).places).toEqual(["b.cpp:5"]);
});

test("holds the old side of --since", async () => {
  const root = repositoryWith({ "a.cpp": lockPerType("a") });
  await check(root);
  put(root, { "b.cpp": lockPerType("b") });
  analyses.mockClear();
  expect((await checkJson(root, "--since", "HEAD")).places).toEqual(["b.cpp:4"]);
  expect(analyses).toHaveBeenCalledTimes(1);
});

test("--no-cache writes nothing", async () => {
  await check(projectWith({ "fencelint.json": {}, "a.cpp": lockPerType() }), "--no-cache");
  expect(statSync(folder, { throwIfNoEntry: false })).toBeUndefined();
});

test("a damaged or unusable cache changes no result", async () => {
  await check(projectWith({ "a.cpp": "" }));
  const [other] = readdirSync(folder);
  const root = projectWith({ "a.cpp": lockPerType() });
  const cold = await check(root);
  const path = join(
    folder,
    readdirSync(folder).find((name) => name !== other),
  );
  const whole = readFileSync(path);
  const flipped = whole.map((byte, index) => (index === 100 ? byte ^ 1 : byte));
  for (const damage of ["", whole.subarray(0, 100), flipped, readFileSync(join(folder, other))]) {
    writeFileSync(path, damage);
    expect(await check(root)).toEqual(cold);
  }
  vi.stubEnv("XDG_CACHE_HOME", path);
  expect(await check(root)).toEqual(cold);
});

test("runs that share the cache at one time all give the same", async () => {
  const root = projectWith({ "a.cpp": lockPerType() });
  const run = () => text(spawn(process.execPath, [COMMAND, "check"], { cwd: root }).stdout);
  const outputs = await Promise.all([run(), run(), run()]);
  expect(new Set([...outputs, await run()])).toEqual(new Set([(await check(root, "--no-cache")).stdout]));
  expect(readdirSync(folder)).toHaveLength(1);
});

test("drops the entries that were used longest ago", () => {
  const cache = new Cache(folder);
  const keys = Array.from({ length: 205 }, (_, index) => digestOf([String(index)]));
  for (const [index, key] of keys.entries()) {
    cache.set(key, index);
    utimesSync(join(folder, key), index + 1, index + 1);
    cache.get(keys[0]);
  }
  expect(readdirSync(folder)).toHaveLength(200);
  expect([0, 1, 204].map((index) => cache.get(keys[index]))).toEqual([0, undefined, 204]);
});

test("a workspace starts with what an earlier one remembered, for the same texts alone", async () => {
  const root = projectWith({ "a.cpp": lockPerType() });
  const open = () => Workspace.open(root, { cache: userCache() });
  const first = await open();
  expect(finish(first.cached())).toBeUndefined();
  const [{ place, message }] = first.check().problems;
  first.remember();
  const second = await open();
  expect(finish(second.cached()).problems).toMatchObject([{ place, message }]);
  second.setOverlay(place.path, "");
  expect(finish(second.cached())).toBeUndefined();
});

test("a rule stays off after a restart with a typo in the configuration", async () => {
  const rules = { "duplicated-static": "off" };
  const root = projectWith({ "a.cpp": lockPerType() });
  for (const config of [{ rules, exlude: [] }, { rules }, { rulse: rules }]) {
    put(root, { "fencelint.json": config });
    const workspace = await Workspace.open(root, { cache: userCache() });
    expect(workspace.check().problems).toEqual([]);
    expect(workspace.setupErrors()).toHaveLength(config.exlude || config.rulse ? 1 : 0);
  }
});
