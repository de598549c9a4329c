import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { createBench } from "../test/support/fixture-bench";
import { splitCommand } from "./command-line";
import { createContext } from "./context";
import { findNvcc, findProgram } from "./toolchain";

test("nvcc comes from the setting, CUDA_PATH, CUDA_HOME or PATH, in that order", async () => {
  const { root, script } = createBench();
  const [set, path, home, onPath] = ["set", "path", "home", "on"].map((name) => script(`${name}/bin/nvcc`, ""));
  const env = { CUDA_PATH: join(root, "path"), CUDA_HOME: join(root, "home"), PATH: join(root, "on/bin") };
  const found = async (options) => (await findNvcc(createContext(options))).path;
  expect(await found({ env, nvcc: set })).toBe(set);
  expect(await found({ env })).toBe(path);
  expect(await found({ env: { ...env, CUDA_PATH: join(root, "uninstalled") } })).toBe(home);
  expect(await found({ env: { PATH: env.PATH } })).toBe(onPath);
  await expect(found({ env, nvcc: root })).rejects.toThrow(`"${root}" was not found`);
});

test("a relative PATH entry is not searched", () => {
  const { root, compiler } = createBench();
  expect(findProgram("nvcc", { PATH: join(root, "toolkit/bin") })).toBe(compiler);
  expect(findProgram("nvcc", { PATH: relative(".", join(root, "toolkit/bin")) })).toBeUndefined();
});

test("builds go to the user's cache", () => {
  expect(createContext({ env: { XDG_CACHE_HOME: "/var/c" } }).cache).toBe("/var/c/fencelint");
  expect(createContext({ env: { XDG_CACHE_HOME: "c" } }).cache).toMatch(/\.cache\/fencelint$/);
});

test("a launcher is split at spaces outside quotes, and nothing is expanded", () => {
  expect(splitCommand(` srun --comment="a 'b'" '' $HOME;x C:\\bin `)).toEqual([
    "srun",
    "--comment=a 'b'",
    "",
    "$HOME;x",
    "C:\\bin",
  ]);
  expect(splitCommand("")).toEqual([]);
  expect(() => splitCommand('srun "a')).toThrow("quote");
});
