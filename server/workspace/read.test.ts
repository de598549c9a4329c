import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAX_FILE_SIZE } from "../../analysis/limits";
import { asOrdinaryUser, folderWith } from "../../test/support/folders";
import { readText } from "./read";

test("reads a file at the size limit, and none past it", () => {
  const root = folderWith({ at: Buffer.alloc(MAX_FILE_SIZE, "x"), past: Buffer.alloc(MAX_FILE_SIZE + 1, "x") });
  expect(readText(join(root, "at")).text.length).toBe(MAX_FILE_SIZE);
  expect(readText(join(root, "past"))).toEqual({ reason: "larger than the limit of 32 MB" });
});

test("does not wait on a FIFO", () => {
  const pipe = join(folderWith(), "pipe");
  execFileSync("mkfifo", [pipe]);
  expect(readText(pipe)).toMatchObject({ text: "" });
});

test("gives the reason for a file that may not be read", () => {
  const root = folderWith({ secret: "" });
  chmodSync(join(root, "secret"), 0);
  expect(asOrdinaryUser(() => readText(join(root, "secret")))).toEqual({ reason: "cannot be read: permission denied" });
});
