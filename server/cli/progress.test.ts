import { PassThrough } from "node:stream";
import { afterEach, expect, test, vi } from "vitest";
import { withProgress } from "./progress";

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

/** What standard error gets from work that reports once, after so many milliseconds. */
async function shown(isTTY, elapsed) {
  const stream = Object.assign(new PassThrough({ encoding: "utf8" }), { isTTY, columns: 80 });
  vi.spyOn(process, "stderr", "get").mockReturnValue(stream);
  vi.stubEnv("TERM", "xterm");
  const now = vi.spyOn(performance, "now").mockReturnValue(0);
  await withProgress((progress) => {
    now.mockReturnValue(elapsed);
    progress("checking", 3, 12);
  });
  return stream.read() ?? "";
}

test("long work shows a bar on a terminal, and then clears its line", async () => {
  const text = await shown(true, 5000);
  expect(text).toMatch(/checking \[=+-+\] 3\/12/);
  expect(text.slice(-4)).toBe("\x1b[2K");
});

test("short work shows nothing, and nor does a pipe", async () => {
  expect([await shown(true, 100), await shown(false, 5000)]).toEqual(["", ""]);
});
