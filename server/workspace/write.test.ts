import * as fs from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { folderWith } from "../../test/support/folders";
import { writeAll } from "./write";

vi.mock("node:fs", async (original) => {
  const real = await original();
  return { ...real, renameSync: vi.fn(real.renameSync), ftruncateSync: vi.fn(real.ftruncateSync) };
});
afterEach(() => vi.resetAllMocks());

const change = (root, name, after = "new") => ({
  path: join(root, name),
  before: Buffer.from("old text"),
  after: Buffer.from(after),
});
const contents = (root) =>
  Object.fromEntries(fs.readdirSync(root).map((name) => [name, fs.readFileSync(join(root, name), "utf8")]));
const OLD = { a: "old text", b: "old text" };
const fault = () => {
  throw new Error("input/output error");
};

test("replaces files by renaming, and keeps their permissions", () => {
  const root = folderWith(OLD);
  fs.chmodSync(join(root, "a"), 0o751);
  const reader = fs.openSync(join(root, "a"), "r");
  writeAll([change(root, "a"), change(root, "b")]);
  expect(contents(root)).toEqual({ a: "new", b: "new" });
  expect(fs.statSync(join(root, "a")).mode & 0o777).toBe(0o751);
  expect(fs.readFileSync(reader, "utf8")).toBe("old text");
  fs.closeSync(reader);
});

test.runIf(process.getuid() === 0)("keeps the owner", () => {
  const root = folderWith(OLD);
  fs.chownSync(join(root, "a"), 1234, 5678);
  writeAll([change(root, "a")]);
  expect(fs.statSync(join(root, "a"))).toMatchObject({ uid: 1234, gid: 5678 });
});

test("writes through a symbolic link", () => {
  const root = folderWith({ a: "old text" });
  fs.symlinkSync("a", join(root, "link"));
  writeAll([change(root, "link")]);
  expect(fs.readlinkSync(join(root, "link"))).toBe("a");
  expect(contents(root)).toEqual({ a: "new", link: "new" });
});

test.each(["new", "a text that is longer"])("keeps hard links when writing %j", (after) => {
  const root = folderWith({ a: "old text" });
  fs.linkSync(join(root, "a"), join(root, "twin"));
  writeAll([change(root, "a", after)]);
  expect(contents(root)).toEqual({ a: after, twin: after });
});

test("writes nothing if one file changed after it was read", () => {
  const root = folderWith({ a: "old text", b: "edited" });
  expect(() => writeAll([change(root, "a"), change(root, "b")])).toThrow(/b: it changed on disk/);
  expect(contents(root)).toEqual({ a: "old text", b: "edited" });
});

test("writes nothing if one file is read-only or gone", () => {
  const root = folderWith(OLD);
  fs.chmodSync(join(root, "b"), 0o444);
  expect(() => writeAll([change(root, "a"), change(root, "b")])).toThrow(/b: (it is read-only|permission denied)/);
  expect(() => writeAll([change(root, "a"), change(root, "c")])).toThrow(/c: no such file/);
  expect(contents(root)).toEqual(OLD);
});

test("does not replace a file that appeared meanwhile", () => {
  const root = folderWith(OLD);
  expect(() => writeAll([{ ...change(root, "a"), before: undefined }])).toThrow(/changed on disk/);
  expect(contents(root)).toEqual(OLD);
});

test("takes the first file back if the second cannot be renamed", () => {
  const root = folderWith(OLD);
  vi.mocked(fs.renameSync)
    .mockImplementationOnce(vi.mocked(fs.renameSync).getMockImplementation())
    .mockImplementationOnce(fault);
  expect(() => writeAll([change(root, "a"), change(root, "b")])).toThrow(/b: input\/output error/);
  expect(contents(root)).toEqual(OLD);
});

test("does not take back a file that someone else has changed since it was written", () => {
  const root = folderWith(OLD);
  vi.mocked(fs.renameSync)
    .mockImplementationOnce(vi.mocked(fs.renameSync).getMockImplementation())
    .mockImplementationOnce(() => {
      fs.writeFileSync(join(root, "a"), "edited");
      fault();
    });
  expect(() => writeAll([change(root, "a"), change(root, "b")])).toThrow(/a: it changed on disk/);
  expect(contents(root)).toMatchObject({ a: "edited", b: "old text" });
});

test("restores a hard-linked file if writing it fails halfway", () => {
  const root = folderWith({ a: "old text" });
  fs.linkSync(join(root, "a"), join(root, "b"));
  vi.mocked(fs.ftruncateSync).mockImplementationOnce(fault);
  expect(() => writeAll([change(root, "a")])).toThrow(/input\/output error/);
  expect(contents(root)).toEqual(OLD);
});
