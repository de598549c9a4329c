import { expect, test } from "vitest";
import { picture } from "./picture";

const step = (lane, label, line) => ({ lane, label, line });
const RACE = {
  steps: [
    step("thread A", "copies to `taps`", 10),
    step("thread B", "overwrites `taps`", 10),
    step("thread C", "idles", 3),
    step("thread A", "launches `fir`", 11),
    step("thread B", "returns", 12),
  ],
  missing: { first: 3, then: 1, label: "no lock" },
  needsThreads: true,
};
const link = ({ line }) => ({ text: `fir.cu:${line}`, href: `#L${line}` });
const all = (html, pattern) => [...html.matchAll(pattern)].map((match) => match[1]);
const cells = (html) => all(html, /<tr><th scope="row">([^]*?)<\/tr>/g).map((row) => all(row, /<td class="(.*?)"/g));

test("steps go down the page in their order, each in its lane with a link to its line", () => {
  const html = picture(RACE, link);
  expect(all(html, /scope="col"><div>(.*?)</g)).toEqual(["thread A", "thread B", "thread C"]);
  const lanes = all(html, /<tr><th scope="row">([^]*?)<\/tr>/g).map((row) =>
    row.split("<td").findIndex((cell) => cell.includes('class="step"')),
  );
  expect(lanes).toEqual([1, 2, 3, 1, 2]);
  expect(all(html, /href="(.*?)"/g)).toEqual(["#L10", "#L10", "#L3", "#L11", "#L12"]);
  expect(html).toContain("copies to <code>taps</code>");
});

test("the missing order runs from one step, round the margin, to the other", () => {
  const html = picture(RACE, link);
  expect(cells(html)).toEqual([
    ["lane", "lane", "lane"],
    ["lane", "lane then", "lane crossed", "edge top", "missing"],
    ["lane", "lane", "lane", "edge through"],
    ["lane first", "lane crossed", "lane crossed", "edge bottom"],
    ["lane", "lane", "lane"],
  ]);
  expect(html).toMatch(/rowspan="3"[^]*Missing: step 4 before step 2<\/strong> \(no lock\)/);
});

test("an order that names no two steps draws no arrow", () => {
  for (const first of [1, 9, -1]) {
    const html = picture({ ...RACE, missing: { ...RACE.missing, first } }, link);
    expect(new Set(cells(html).flat())).toEqual(new Set(["lane"]));
  }
});

test("the caption says whether threads are needed", () => {
  expect(picture(RACE, link)).toContain("two host threads");
  expect(picture({ ...RACE, needsThreads: false }, link)).toContain("One host thread suffices");
});

test("names, paths and source stay text", () => {
  const text = `"><img src=x> \`<b>\``;
  const race = { steps: [step(text, text), step("B", text)], missing: { first: 1, then: 0, label: text } };
  const html = picture(race, () => ({ text, href: text, code: text }));
  expect(html).not.toMatch(/<img|<b>/);
  expect(html.match(/&quot;&gt;&lt;img src=x&gt;/g)).toHaveLength(12);
});

test("a long line of source is cut", () => {
  const html = picture(RACE, () => ({ text: "a.cu:1", code: "x".repeat(5000) }));
  expect(html).toMatch(/>x{160}…</);
  expect(html).not.toContain("<a ");
});
