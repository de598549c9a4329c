import { expect, test } from "vitest";
import { REPLAY, shakePage } from "./shake-page";

const runs = [
  { arm: "plain", milliseconds: 10 },
  { arm: "shaken", milliseconds: 20, failure: "exited with 1" },
  { arm: "plain", milliseconds: 10 },
  { arm: "shaken", milliseconds: 20 },
];
const place = { text: "a.cu:3", href: "command:reveal" };
const site = { place, description: "held", confirms: true, findings: [{ place, message: "a race" }] };
const exposure = { failure: "exited with 1", output: "wrong sum", token: "abc" };
const page = (result, { sites = [], state = "ended", ...more } = {}) =>
  shakePage({ command: "./t", stage: "", runs, report: result && { result, sites }, ...more }, state).body;

test("plain and shaken runs are plotted against each other, also while they run", () => {
  const plots = page(undefined, { state: "running" }).match(/<svg[^]*?<\/svg>/g);
  expect(plots.map((plot) => plot.match(/wrong|right/g))).toEqual([
    ["right", "right"],
    ["wrong", "right"],
  ]);
});

test.each([
  ["exposed", "ended", "Exposed"],
  ["not-exposed", "ended", "Not exposed"],
  ["none", "ended", "No verdict"],
  ["none", "cancelled", "Cancelled"],
  [undefined, "stopped", "Stopped"],
])("the verdict %s of a run that %s is headed %s", (verdict, state, headline) => {
  expect(page(verdict && { verdict }, { state })).toContain(`<h1>${headline}`);
});

test("a site links to its line, and confirms a finding only if the counts show it", () => {
  const withSite = (changes) => page({ verdict: "exposed", exposure }, { sites: [{ ...site, ...changes }] });
  expect(withSite({})).toMatch(/<h2><a href="command:reveal">a\.cu:3<[^]*Confirms[^]*wrong sum[^]*abc/);
  expect(withSite({ confirms: false })).not.toContain("Confirms");
  expect(withSite({ findings: [] })).toContain("No finding");
});

test("a replay is offered once a run has ended", () => {
  expect(page({ verdict: "exposed" }, { canReplay: true })).toContain(REPLAY);
  expect(page(undefined, { canReplay: true, state: "running" })).not.toContain(REPLAY);
  expect(page({ verdict: "not-exposed" })).not.toContain(REPLAY);
});

test("the command, its output and its names stay text", () => {
  const text = `"><img>`;
  const link = { text, href: text };
  const body = page(
    { verdict: "exposed", reason: text, exposure: { failure: text, output: text, token: text } },
    {
      command: text,
      runs: [{ arm: "shaken", milliseconds: 1, failure: text }],
      sites: [{ place: link, description: text, findings: [{ place: link, message: text }] }],
    },
  );
  expect(body).not.toContain("<img");
  expect(body.match(/&lt;img&gt;/g)).toHaveLength(12);
});
