import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { checkerWith, RULES_FOLDER } from "../test/support/cases";
import { RULES } from "./index";

const FILE_OF = { c: "input.c", cpp: "input.cpp", cuda: "input.cu" };

/** Each fenced example of a section, as a workspace of its own. */
function examples(rule, heading) {
  const readme = readFileSync(join(RULES_FOLDER, rule, "README.md"), "utf8");
  const section = readme.split(/^## /m).find((text) => text.startsWith(`${heading}\n`)) ?? "";
  return [...section.matchAll(/^```(\w+)\n([^]*?)^```/gm)].map(([, language, text]) => ({
    [/<<<|__global__/.test(text) ? FILE_OF.cuda : FILE_OF[language]]: text,
  }));
}

describe.each(RULES.map(({ id }) => id))("the README of %s", (rule) => {
  it("has wrong examples that the rule flags", async () => {
    expect(examples(rule, "Wrong")).not.toEqual([]);
    for (const files of examples(rule, "Wrong")) {
      const failing = (await checkerWith(files)).check().findings.filter(({ severity }) => severity !== "note");
      expect(new Set(failing.map((finding) => finding.rule))).toEqual(new Set([rule]));
    }
  });

  it("has right examples that are clean", async () => {
    expect(examples(rule, "Right")).not.toEqual([]);
    for (const files of examples(rule, "Right"))
      expect((await checkerWith(files)).check()).toMatchObject({ findings: [], masked: [], skipped: [] });
  });
});
