import { expect, test } from "vitest";
import { fixturePage } from "./fixture-page";
import { html } from "./html";
import { plainText } from "./plain-text";

const resultsPage = (entries, state = "ended") => html(fixturePage(entries, state));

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

const NO_GPU = "compiled, not run: no GPU was found (no driver)";
const entry = (verdict, reason = NO_GPU) => ({ fixture, result: verdict && { ...result, verdict, reason } });

test.each([
  ["ended", [entry("confirmed")], "1 of 1 fixture confirmed"],
  ["ended", [entry("not-run")], "No fixture was run: no GPU was found"],
  ["ended", [entry("not-run"), entry("not-run", "nvcc was not found")], "No fixture could be run"],
  ["ended", [entry("not-run"), entry("confirmed"), entry("not-run")], "Of 3 fixtures, 1 confirmed, 2 not run"],
  ["ended", [entry("build-failed")], "Of 1 fixture, 1 not built"],
  ["running", [entry("confirmed"), entry()], "Running 2 fixtures: 1 done"],
  ["cancelled", [entry("not-run"), entry("not-run")], "The run was cancelled before any fixture had finished"],
  ["stopped", [entry("confirmed"), entry()], "The run was stopped: of 2 fixtures, 1 confirmed"],
])("the headline says what happened (%#)", (state, entries, headline) => {
  expect(resultsPage(entries, state)).toContain(`<h1>${headline}</h1>`);
});

test("a fixture in a launcher's queue is not shown as building", () => {
  expect(resultsPage([{ fixture, stage: "queued" }], "running")).toContain(">waiting for the launcher<");
});

test("a compiler's output and a device's name stay text, under a policy that allows no script", () => {
  const markup = `<img src="x">`;
  const page = resultsPage([
    { fixture, recorded: markup, result: { ...result, reason: markup, device: markup, cuda: markup } },
  ]);
  expect(page).not.toContain("<img");
  expect(page.match(/&lt;img src=&quot;x&quot;&gt;/g)).toHaveLength(4);
  expect(page).toMatch(/Content-Security-Policy" content="default-src 'none'; style-src 'sha256-[^' ]+'"/);
});

test("a fixture's own words stay text", () => {
  const markup = `"><img>`;
  const page = resultsPage([{ fixture: { id: markup, title: markup, fix: markup } }]);
  expect(page).not.toContain("<img");
});

test("text in notifications and lists becomes neither a link nor an icon", () => {
  expect(plainText("[a](command:b) $(zap)")).toBe("[a]\u200b(command:b) $\u200b(zap)");
});
