import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { packagePath } from "../../server/workspace/assets";
import { measureRecall } from "../mutants/recall";
import { repositories } from "../repositories.json";
import { measurePrecision } from "./precision";
import { shareTable } from "./shares";
import { describeRounds } from "./unseen";
import { compare, readVerdicts } from "./verdicts";

const SOURCE = `__global__ void tally(int* total) {
  atomicAdd(total, 1);
  atomicAdd(total + 1 + blockIdx.x, 1);
}
__global__ void broken(int* total) { atomicAdd_block(total, 1); }
void run(int* total) { tally<<<4, 32>>>(total); broken<<<4, 32>>>(total); }
`;
const SITE = { rule: "atomic-scope", path: "a.cu", line: 5 };

let clones, revision, printed;
const verdict = (changes) => ({ ...revision, ...SITE, verdict: "hazard", reason: "Made up.", ...changes });
const finding = (changes) => ({ ...SITE, severity: "error", message: "made up", ...changes });

beforeEach(() => {
  clones = mkdtempSync(join(tmpdir(), "fencelint-accuracy-"));
  const cwd = join(clones, "some+one");
  mkdirSync(cwd);
  writeFileSync(join(cwd, "a.cu"), SOURCE);
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd, encoding: "utf8", stdio: "pipe" });
  git("init");
  git("add", "a.cu");
  git("commit", "--no-verify", "-m", "Start");
  revision = { repository: "some/one", commit: git("rev-parse", "HEAD").trim() };
  printed = "";
  vi.spyOn(console, "log").mockImplementation((text) => (printed += `${text}\n`));
});

afterEach(() => {
  vi.restoreAllMocks();
  rmSync(clones, { recursive: true });
});

describe("verdicts", () => {
  it("tells what appeared and vanished, and counts only confirmed hazards as good", () => {
    const findings = [{}, {}, { line: 6 }, { line: 7, severity: "warning" }, { line: 8, severity: "note" }];
    const verdicts = [{}, { line: 6, verdict: "false-alarm" }, { line: 7, repository: "some/other" }, { line: 8 }];
    const { appeared, vanished, trials } = compare(revision, findings.map(finding), verdicts.map(verdict));
    expect(appeared.map(({ line }) => line)).toEqual([7]);
    expect(vanished.map(({ line }) => line)).toEqual([8]);
    expect(trials.map(({ good }) => good)).toEqual([true, false, false]);
  });

  it("gives shares for each rule and overall", () => {
    const trials = [true, false, true].map((good, index) => ({ rule: index < 2 ? "b" : "a", good }));
    expect(shareTable(["All", "Good", "Share"], trials).split("\n").slice(2)).toEqual([
      "| a | 1 | 1 | 100.0% |",
      "| b | 2 | 1 | 50.0% |",
      "| overall | 3 | 2 | 66.7% |",
    ]);
  });

  it.each([
    [{ verdict: "hazzard" }, /rule\.json:1: .*must be one of hazard, false-alarm/],
    [{ commit: "abc" }, /some\/one at abc is not in repositories\.json/],
  ])("refuses %o", (changes, message) => {
    writeFileSync(join(clones, "rule.json"), JSON.stringify({ version: 1, verdicts: [verdict(changes)] }));
    expect(() => readVerdicts(clones, [revision])).toThrow(message);
  });

  it("reads the project's own", () => {
    expect(readVerdicts(packagePath("bench", "verdicts"), repositories)).not.toEqual([]);
  });
});

describe("unseen code", () => {
  it("counts only hazards as good, and the errors apart", () => {
    const judged = [
      ["error", "hazard"],
      ["error", "latent"],
      ["warning", "hazard"],
      ["warning", "false"],
    ];
    const findings = judged.map(([severity, said]) => verdict({ severity, verdict: said }));
    const folder = join(clones, "unseen");
    mkdirSync(folder);
    const round = {
      repositories: [
        { ...revision, findings },
        { ...revision, findings: [] },
        { ...revision, timedOut: true, findings: [] },
      ],
    };
    writeFileSync(join(folder, "round-1.json"), JSON.stringify({ version: 1, ...round }));
    const text = describeRounds(folder);
    expect(text).toContain("3 repositories, 2 checked in time, 1 of those with no error or warning");
    expect(text).toContain("| overall | 4 | 2 | 50.0% |");
    expect(text).toContain("1 latent, 1 false. Hazards among the errors: 1 of 2.");
  });

  it("reads the project's own", () => {
    expect(describeRounds(packagePath("bench", "unseen"))).toContain("| overall |");
  });
});

describe("precision", () => {
  it("passes when findings and verdicts agree", () => {
    expect(measurePrecision(clones, [revision], [verdict()])).toBe(0);
    expect(printed).toContain("| overall | 1 | 1 | 100.0% |");
  });

  it("fails on a difference", () => {
    expect(measurePrecision(clones, [revision], [verdict({ line: 2 })])).toBe(1);
    expect(printed).toMatch(/appeared a\.cu:5 atomic-scope.*\n.*vanished a\.cu:2 atomic-scope/);
  });

  it("names a missing checkout, and one at another commit", () => {
    const others = [{ repository: "some/other" }, { commit: "abc" }].map((changes) => ({ ...revision, ...changes }));
    expect(measurePrecision(clones, others, [])).toBe(2);
    expect(printed).toMatch(/some\/other: not checked: there is no git clone at .*some\+other/);
    expect(printed).toContain(`is at commit ${revision.commit}, not abc`);
  });
});

describe("recall", () => {
  const measure = (...lines) => {
    const edits = lines.map((line) => ({ operation: "narrow-scope", path: "a.cu", line }));
    const mutants = edits.map((edit) => ({ rule: SITE.rule, reason: "Made up.", edits: [edit] }));
    return measureRecall(clones, [{ ...revision, folders: ["."], mutants }]);
  };

  it("mutates the committed text, and restores it for the next mutant", async () => {
    writeFileSync(join(clones, "some+one", "a.cu"), "");
    expect(await measure(2, 2)).toBe(0);
    expect(printed).toContain("| overall | 2 | 2 | 100.0% |");
  });

  it("gives no credit for a finding that was there before", async () => {
    expect(await measure(2, 3)).toBe(1);
    expect(printed).toMatch(/missed atomic-scope .*a\.cu:3/);
    expect(printed).toContain("| overall | 2 | 1 | 50.0% |");
  });

  it("does not count a mutant that cannot be made", async () => {
    expect(await measure(1)).toBe(2);
    expect(printed).toContain("narrow-scope does not apply to a.cu:1");
  });
});
