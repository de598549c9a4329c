import { expect, test } from "vitest";
import { plainText } from "./plain-text";
import { resultsPage } from "./results-page";

const fixture = { id: "rule/name", title: "A title", fix: "a-fix" };
const trials = [0, 5, 10].flatMap((wrongValues, index) => [
  { arm: "hazard", index, wrongValues, milliseconds: 1 },
  { arm: "fixed", index, wrongValues: 0, milliseconds: 2 },
]);
const result = {
  verdict: "not-reproduced",
  reason: "too few",
  hazard: { wrong: 2, trials: 3, milliseconds: 1 },
  fixed: { wrong: 0, trials: 3, milliseconds: 2 },
  trials,
};

test("each arm is plotted trial by trial, higher for more wrong values", () => {
  const plots = resultsPage([{ fixture, stage: "running", result }]).match(/<svg[^]*?<\/svg>/g);
  const bars = plots.map((plot) =>
    [...plot.matchAll(/class="(\w+)".*?height="(\d+)"/g)].map(([, c, h]) => `${c} ${h}`),
  );
  expect(bars).toEqual([
    ["right 3", "wrong 24", "wrong 36"],
    ["right 3", "right 3", "right 3"],
  ]);
});

test("a compiler's output and a device's name stay text, under a policy that allows no script", () => {
  const markup = `<img src="x">`;
  const page = resultsPage([
    { fixture, stage: "", recorded: markup, result: { ...result, reason: markup, device: markup, cuda: markup } },
  ]);
  expect(page).not.toContain("<img");
  expect(page.match(/&#60;img src=&#34;x&#34;&#62;/g)).toHaveLength(4);
  expect(page).toMatch(/Content-Security-Policy" content="default-src 'none'; style-src 'sha256-[^' ]+'"/);
});

test("a fixture's own words stay text", () => {
  const markup = `"><img>`;
  const page = resultsPage([{ fixture: { id: markup, title: markup, fix: markup }, stage: markup }]);
  expect(page).not.toContain("<img");
});

test("text in notifications and lists becomes neither a link nor an icon", () => {
  expect(plainText("[a](command:b) $(zap)")).toBe("[a]\u200b(command:b) $\u200b(zap)");
});
