import { Memory } from "../analysis/facts/memory";
import { SourceStore } from "../analysis/facts/source-store";
import type { Range, Skip } from "../analysis/facts/span";
import { Coverage } from "../analysis/flow/coverage";
import { MAX_FIXED_FILE_SIZE } from "../analysis/limits";
import { Program } from "../analysis/program/program";
import { DEFAULT_SETTINGS, type Settings } from "../analysis/settings";
import { loadParser } from "../analysis/syntax/parser";
import type { Checker, CheckRequest, CheckResult, Grammar } from "./checker-api";
import { applyEdits, editsByFile } from "./edits";
import { RULES } from "./index";
import { inspect, type Inspection } from "./inspect";
import { compare, merged } from "./merging";
import { arisen, counted, identity, maskedAmong, surplus } from "./repairs";
import type { Finding, Fix, Rule, Task } from "./rule";

/** Fewer end so soon that nobody waits for them. */
const MANY_TASKS = 30;

export interface CheckerOptions {
  /** Outline every file instead of those that a question needs. The findings are the same; only tests want this. */
  readonly eager?: boolean;
  /** Nothing changes after the first check has begun, which saves noting what each answer rests on. */
  readonly once?: boolean;
  readonly rules?: readonly Rule[];
}

export async function createChecker(
  grammar: Grammar,
  settings: Settings = DEFAULT_SETTINGS,
  options: CheckerOptions = {},
): Promise<Checker> {
  const memory = new Memory();
  const checker = new ProgramChecker(
    new SourceStore(memory, await loadParser(grammar), options),
    memory,
    options.rules ?? RULES,
    options.once ?? false,
  );
  checker.configure(settings);
  return checker;
}

class ProgramChecker implements Checker {
  private readonly program: Program;
  private readonly rules: ReadonlyMap<string, () => Iterable<Task>>;
  /** By rule and file, where the tasks of the last check had findings. */
  private blamed: ReadonlyMap<string, readonly string[]> = new Map();
  /** The real texts of the files that a running trial has edited. */
  private readonly originals = new Map<string, string | undefined>();

  constructor(
    private readonly store: SourceStore,
    private readonly memory: Memory,
    private readonly known: readonly Rule[],
    private readonly once: boolean,
  ) {
    this.program = new Program(store, memory);
    this.rules = new Map(known.map((rule) => [rule.id, rule.prepare(this.program)]));
  }

  setFile(path: string, text: string): void {
    this.demandChangeable();
    this.store.setFile(path, text);
  }

  removeFile(path: string): void {
    this.demandChangeable();
    this.store.removeFile(path);
  }

  text(path: string): string | undefined {
    return this.originals.has(path) ? this.originals.get(path) : this.store.text(path);
  }

  configure(settings: Settings): void {
    this.demandChangeable();
    this.store.setMacros(settings.macros);
    this.program.configure(settings);
  }

  check(request?: CheckRequest): CheckResult {
    return finish(this.steps(request));
  }

  *steps({ rules, first, ahead, progress }: CheckRequest = {}): Generator<readonly Finding[], CheckResult> {
    this.program.steady.settle();
    this.memory.frozen = this.once;
    const skipped: Skip[] = [...this.store.skippedFiles()];
    const attempt = <T>(rule: string, file: string, work: () => readonly T[]): readonly T[] => {
      try {
        const { value, skips } = this.memory.watch(work);
        skipped.push(...skips);
        return value;
      } catch (error) {
        skipped.push({ file, reason: `${rule} failed: ${error instanceof Error ? error.message : String(error)}` });
        return [];
      }
    };
    const tasks: (readonly [string, Task])[] = [];
    for (const [rule, list] of this.rules) {
      if (rules && !rules.includes(rule)) continue;
      tasks.push(...attempt(rule, ".", () => [...list()]).map((task) => [rule, task] as const));
      yield [];
    }
    const isUrgent = ([rule, { file }]: readonly [string, Task]): boolean =>
      [file, ...(this.blamed.get(`${rule} ${file}`) ?? [])].some((each) => first?.has(each));
    const [urgent, others] = [tasks.filter(isUrgent), tasks.filter((task) => !isUrgent(task))];
    const findings: Finding[] = [];
    const blamed = new Map<string, string[]>();
    for (const [done, [rule, task]] of [...urgent, ...others].entries()) {
      if (ahead && done === urgent.length && others.length >= MANY_TASKS) {
        ahead(merged(findings, this.known));
        yield [];
      }
      progress?.(done, tasks.length);
      const before = skipped.length;
      const raw = attempt(rule, task.file, () => task.run());
      const cutShort = new Set(skipped.slice(before).map(({ file }) => file));
      const fixable = ({ file }: Finding["at"]): boolean =>
        !cutShort.has(file) && (this.store.text(file)?.length ?? 0) <= MAX_FIXED_FILE_SIZE;
      const found = raw.map((finding) => withSafeFixes(finding, fixable(finding.at)));
      findings.push(...found);
      const key = `${rule} ${task.file}`;
      if (found.length > 0) blamed.set(key, [...(blamed.get(key) ?? []), ...found.map(({ at }) => at.file)]);
      yield found;
    }
    if (first) this.blamed = blamed;
    const reported = merged(findings, this.known);
    return {
      findings: reported,
      masked: maskedAmong(findings, reported, this.known),
      skipped: distinctSkips(skipped),
      covered: this.program.shared(Coverage).byFile(),
    };
  }

  inspect(range: Range, findings: readonly Finding[]): Inspection {
    this.program.steady.settle();
    return inspect(this.program, range, findings);
  }

  private demandChangeable(): void {
    if (this.memory.frozen) throw new Error("a checker that was made for one check cannot be changed after it");
  }

  *trial(finding: Finding, fix: Fix): Generator<unknown, boolean> {
    const { findings, masked } = yield* this.steps();
    const before = counted(findings, [finding]);
    try {
      for (const [file, edits] of editsByFile(fix.edits)) {
        this.originals.set(file, this.text(file));
        this.setFile(file, applyEdits(this.text(file) ?? "", edits));
      }
      const after = counted((yield* this.steps()).findings, [finding]);
      return (
        surplus(before, after).map(identity).includes(identity(finding)) && arisen(after, before, masked).length === 0
      );
    } catch {
      return false;
    } finally {
      for (const [file, text] of this.originals) {
        if (text === undefined) this.removeFile(file);
        else this.setFile(file, text);
      }
      this.originals.clear();
      this.program.steady.settle();
    }
  }
}

/** Takes all the steps of a check or a trial at once. */
export function finish<T>(steps: Generator<unknown, T>): T {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** A fix that cannot be worked out, or promised to be complete, is absent; the finding stands. */
function withSafeFixes(finding: Finding, fixable: boolean): Finding {
  return {
    ...finding,
    fixes() {
      try {
        return fixable ? finding.fixes() : [];
      } catch {
        return [];
      }
    },
  };
}

function distinctSkips(skips: readonly Skip[]): Skip[] {
  const byText = new Map(skips.map((skip) => [`${skip.file}\n${skip.reason}`, skip]));
  return [...byText].sort(([a], [b]) => compare(a, b)).map(([, skip]) => skip);
}
