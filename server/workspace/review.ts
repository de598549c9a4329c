import { join } from "node:path";
import type { Skip } from "../../analysis/facts/span";
import { total } from "../../analysis/flow/coverage";
import { isSource } from "../../analysis/file-kinds";
import type { CheckResult } from "../../rules/checker-api";
import { type Inspection, verdictOf } from "../../rules/inspect";
import type { Finding } from "../../rules/rule";
import { type Config, type Level, isOffEverywhere, levelOf } from "./config";
import { isWanted } from "./discovery";
import type { Flag, Inspected } from "./inspection";
import type { Entry } from "./pairing";
import { compareText, foldersOf, relativePath } from "./paths";
import { Places } from "./places";
import type { ProjectFiles } from "./project-files";
import type { Problem, Report, Skipped } from "./report";
import { CONFIG_FILE } from "./roots";
import { RULE_NAMES, UNUSED_SUPPRESSION, unknownRule } from "./rule-names";
import type { Setup } from "./setup";
import { SUPPRESSION_MARK, type Suppression, findSuppressions, hiddenBy } from "./suppressions";
import type { Request } from "./workspace";

/** What the checker blames when a rule fails as a whole. */
const WHOLE_PROJECT = ".";

/** Turns one check's findings into what the user sees: scope, severities, suppressions, baseline and positions. */
export class Review {
  /** The rules that the checker has to run. */
  readonly rules: readonly string[];
  private readonly config: Config;
  private readonly chosenPaths: ReadonlySet<string> | undefined;
  private readonly places: Places;
  private readonly suppressions: readonly Suppression[];

  constructor(
    private readonly files: ProjectFiles,
    private readonly setup: Setup,
    private readonly origins: WeakMap<Problem, Finding>,
    private readonly request: Request,
  ) {
    const chosenRules = request.rules;
    this.chosenPaths = request.paths && new Set(request.paths.map((path) => files.key(path)));
    this.places = new Places(files);
    // Asking for a rule by name switches it on.
    const levels = Object.entries(setup.config.rules).filter(
      ([rule, level]) => level !== "off" || !chosenRules?.includes(rule),
    );
    this.config = { ...setup.config, rules: Object.fromEntries(levels) };
    const all = !chosenRules || chosenRules.includes(UNUSED_SUPPRESSION);
    const reports =
      setup.config.included.hasAllUnder("") || [...files.sources].some((file) => setup.config.included.has(file));
    this.rules = (all ? RULE_NAMES : chosenRules).filter(
      (rule) => reports && rule !== UNUSED_SUPPRESSION && !isOffEverywhere(this.config, rule),
    );
    this.suppressions = [...files.annotated].flatMap((file) => findSuppressions(file, files.text(file) ?? ""));
  }

  /** The problems among some of a check's findings. */
  preview(findings: readonly Finding[]): readonly Problem[] {
    if (findings.length === 0) return [];
    const hidden = new Set(this.suppressions.flatMap((suppression) => hiddenBy(suppression, findings)));
    const problems = this.problems(findings.filter((finding) => !hidden.has(finding)));
    return this.setup.baseline?.compare(problems).fresh ?? problems;
  }

  report({ findings, skipped, covered }: CheckResult): Report {
    const hiding = this.suppressions.map((suppression) => ({ suppression, hides: hiddenBy(suppression, findings) }));
    const hidden = new Set(hiding.flatMap(({ hides }) => hides));
    const unused = hiding.flatMap(({ suppression, hides }) =>
      hides.length > 0 ? [] : this.unusedNote(suppression, skipped),
    );
    const visible = [...findings.filter((finding) => !hidden.has(finding)), ...unused].sort(
      (a, b) => compareText(a.at.file, b.at.file) || a.at.start - b.at.start || compareText(a.rule, b.rule),
    );
    const candidates = this.problems(visible);
    const { fresh, unused: entries } = this.setup.baseline?.compare(candidates) ?? { fresh: candidates, unused: [] };
    const selected = new Set(this.request.select?.(candidates) ?? candidates);
    const problems = fresh.filter((problem) => selected.has(problem));
    return {
      files: [...this.files.sources].filter((file) => this.covers(file)).length,
      problems,
      skipped: this.skipped(skipped),
      covered: total(Object.entries(covered).flatMap(([file, tally]) => (this.covers(file) ? tally : []))),
      suppressed: this.problems([...hidden]).length,
      baselined: candidates.length - fresh.length,
      stale: entries.filter((entry) => this.wasChecked(entry, skipped)).length,
      unselected: fresh.length - problems.length,
      nestedProjects: this.files
        .nestedProjects()
        .filter(
          (folder) => this.covers(folder) || (this.isChosen(folder) && !this.files.kindOf(`${folder}/${CONFIG_FILE}`)),
        )
        .map((folder) => this.absolute(folder)),
    };
  }

  /** Says of each finding in an inspection whether the user gets to see it. `findings` are all of the check's. */
  inspected(file: string, { items, remarks }: Inspection, findings: readonly Finding[]): Inspected {
    const hidden = new Set(this.suppressions.flatMap((suppression) => hiddenBy(suppression, findings)));
    const shown = new Set(this.preview(findings).map((problem) => this.origins.get(problem)));
    const flagOf = (finding: Finding): Flag => {
      const level = this.level(finding);
      const hiding = hidden.has(finding) ? "suppressed" : level === "off" ? "off" : "baselined";
      const problem = this.places.problem(finding, level === "off" ? finding.severity : level);
      return { problem, standing: shown.has(finding) ? "reported" : hiding };
    };
    const unread = this.whyLeftOut(file) ?? this.files.skipped().find((skip) => skip.file === file)?.reason;
    return {
      items: items.map(({ kind, title, at, findings, answers, model, ...item }) => ({
        kind,
        title,
        answers,
        model,
        function: item.function,
        place: this.places.place(at),
        verdict: verdictOf({ findings, answers }),
        flags: findings.map(flagOf),
      })),
      remarks: [...(unread === undefined ? [] : [`the file is skipped: ${unread}`]), ...remarks],
    };
  }

  private isChosen(file: string): boolean {
    const chosen = this.chosenPaths;
    return !chosen || chosen.has("") || chosen.has(file) || foldersOf(file).some((folder) => chosen.has(folder));
  }

  private covers(file: string): boolean {
    return this.isChosen(file) && this.config.included.has(file);
  }

  /** A comment or a baseline entry is only known to be unused if its rule ran, on the whole of its file. */
  private ranOn(rule: string, file: string, skipped: readonly Skip[]): boolean {
    if (!this.rules.includes(rule) || levelOf(this.config, rule, file) === "off") return false;
    return !skipped.some((skip) => skip.file === file || skip.file === WHOLE_PROJECT);
  }

  /** A file that is gone was checked. One that exists and was not read belongs to another project, or was left out. */
  private wasChecked(entry: Entry, skipped: readonly Skip[]): boolean {
    const file = relativePath(this.files.root, this.setup.baseline?.fileOf(entry) ?? "");
    const nested = foldersOf(file).some((folder) => this.files.nestedProjects().includes(folder));
    if (nested || file.startsWith("../") || !this.covers(file) || !this.ranOn(entry.rule, file, skipped)) return false;
    return this.files.sources.has(file) || !this.files.kindOf(file);
  }

  private unusedNote({ rule, at }: Suppression, skipped: readonly Skip[]): Finding[] {
    const note = (message: string, advice: string): Finding[] => [
      { rule: UNUSED_SUPPRESSION, severity: "note", message, advice, at, related: [], subject: rule, fixes: () => [] },
    ];
    const form = `Write it as "${SUPPRESSION_MARK} RULE: reason".`;
    if (rule === "") return note("This suppression names no rule, so it hides nothing.", form);
    if (!RULE_NAMES.includes(rule)) return note(unknownRule(rule), form);
    if (!this.ranOn(rule, at.file, skipped)) return [];
    return note(
      `This suppression of ${rule} hides no finding.`,
      "Remove it, or move it to the finding's line or the line above.",
    );
  }

  /** That of the first of its places that is reported on. */
  private level(finding: Finding): Level {
    const { rule, severity, merged = [] } = finding;
    if (this.request.rules?.includes(rule) === false) return "off";
    const level =
      [finding, ...merged]
        .filter(({ at }) => (this.request.select ? this.config.included.has(at.file) : this.covers(at.file)))
        .map(({ at }) => levelOf(this.config, rule, at.file) ?? severity)
        .find((level) => level !== "off") ?? "off";
    // A rule's note marks a gap in its evidence, which no setting closes.
    return severity === "note" && level !== "off" && rule !== UNUSED_SUPPRESSION ? "note" : level;
  }

  private problems(findings: readonly Finding[]): Problem[] {
    return findings.flatMap((finding) => {
      const severity = this.level(finding);
      if (severity === "off") return [];
      const problem = this.places.problem(finding, severity);
      if (finding.rule !== UNUSED_SUPPRESSION) this.origins.set(problem, finding);
      return [problem];
    });
  }

  private skipped(byChecker: readonly Skip[]): Skipped[] {
    const all = [...this.files.skipped(), ...byChecker].filter(
      ({ file }) => file === WHOLE_PROJECT || this.isChosen(file),
    );
    for (const file of this.chosenPaths ?? []) {
      const reason = this.whyLeftOut(file);
      if (reason !== undefined) all.push({ file, reason });
    }
    return all
      .sort((a, b) => compareText(a.file, b.file) || compareText(a.reason, b.reason))
      .map(({ file, reason }) => ({ path: this.absolute(file), reason }));
  }

  /** Silence about a path that the user asked for would read as "no findings". */
  private whyLeftOut(path: string): string | undefined {
    if (this.config.excluded.has(path)) return "excluded by fencelint.json";
    if (path === "") return undefined;
    if (isSource(path) && !this.config.included.has(path)) return "not included by fencelint.json";
    return isWanted(path) || this.files.kindOf(path) === "folder" ? undefined : "not a C, C++, CUDA or HIP file";
  }

  private absolute(file: string): string {
    return join(this.files.root, file);
  }
}
