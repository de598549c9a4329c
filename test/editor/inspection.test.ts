import { expect, it } from "vitest";
import { FIR } from "./samples";
import { serverOn } from "./session";

it("answers for the launch or wait under the cursor, and follows an edit", async () => {
  const text = FIR.replace(/}\s*$/, "    cudaStreamSynchronize(stream); // done\n}\n");
  const { server, at, findings } = await serverOn({ "fir.cu": text });
  const hover = async (line, character = 6) => (await server.hover(at("fir.cu"), { line, character }))?.contents.value;
  await findings();
  expect(await hover(10)).toMatch(/^\*\*fencelint: flagged\*\*: launch of `fir` on `stream`\n\n- warning at fir.cu:10/);
  expect(await hover(11)).toMatch(/^\*\*fencelint: safe\*\*: wait of the host for `stream`[^]*the launch on line 11/);
  expect(await hover(11, 40)).toBeUndefined();
  await server.open(at("fir.cu"), text.replace("void filter", "static void filter"));
  expect(await findings()).toEqual([]);
  expect(await hover(9)).toMatch(/fencelint: unknown[^]*no lock protects `taps`/);
});
