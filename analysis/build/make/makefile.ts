/** Reads a Makefile and those that it includes into variables and rules, as make's first phase does. */
import type { Range } from "../../facts/span";
import { folderOf, resolve } from "../../paths";
import { Budget, type Options, STEP } from "../reading";
import type { Tree } from "../tree";
import { Expander, findOutside, type Lookup, type MakeVariable, splitArguments, wordsOf } from "./expand";

export interface MakeRule {
  readonly targets: readonly string[];
  /** The middle part of a static pattern rule. */
  readonly pattern?: string;
  readonly prerequisites: readonly string[];
  readonly recipe: string[];
  readonly at: Range;
}

export interface Assignment {
  readonly name: string;
  readonly operator: string;
  readonly text: string;
}

interface Line {
  readonly text: string;
  readonly at: Range;
}

/** "waiting": no arm of this conditional has been taken yet. */
type Arm = "taken" | "waiting" | "passed";

const BUILT_IN = { CC: "cc", CXX: "c++", AR: "ar", RM: "rm -f", MAKE: "make", CURDIR: "." };

export class Makefile {
  readonly rules: MakeRule[] = [];
  /** Assignments for the targets that match a name or pattern. */
  readonly specific: (Assignment & { readonly target: string })[] = [];
  readonly files = new Set<string>();
  readonly budget = new Budget();
  readonly expander: Expander;
  readonly folder: string;
  open = false;

  private readonly variables = new Map<string, MakeVariable>();
  /** Assigned with `?=`, so meant to be chosen by the user. */
  private readonly optional = new Set<string>();
  private readonly assumed = new Map<string, boolean>();
  private readonly searched: string[] = [];
  private readonly reading = new Set<string>();
  private at: Range;

  constructor(
    private readonly tree: Tree,
    root: string,
    private readonly options: Options,
  ) {
    this.folder = folderOf(root);
    this.at = { file: root, start: 0, end: 0 };
    this.expander = new Expander({
      budget: this.budget,
      wildcard: (pattern) => this.wildcard(pattern),
      evaluate: (text, lookup) => {
        const at = this.at;
        this.run(
          linesOf(text, "").map((line) => ({ text: line.text, at })),
          lookup,
        );
      },
    });
    for (const [name, text] of Object.entries(BUILT_IN)) this.variables.set(name, { text, simple: true });
    this.budget.attempt(tree.memory, root, () => {
      this.include(root);
      this.search(this.expander.value("VPATH", this.lookup));
    });
  }

  readonly lookup: Lookup = (name) => this.variables.get(name);

  /** The workspace file that a prerequisite or argument names. */
  locate(word: string): string | undefined {
    for (const folder of ["", ...this.searched]) {
      this.budget.spend(STEP + word.length);
      // A path that starts with an unknown variable looks absolute.
      const path = resolve(resolve(this.folder, folder), word.replace(/^\/+/, ""));
      if (this.tree.has(path)) return path;
    }
    return undefined;
  }

  /** The variable after an assignment to it. */
  assigned({ name, operator, text }: Assignment, lookup: Lookup): MakeVariable {
    const old = lookup(name);
    if (old && operator === "?=") return old;
    const extended = operator === "+=" ? old : undefined;
    const simple = operator.startsWith(":") || (extended?.simple ?? false);
    const value = operator === "!=" ? "" : simple ? this.expander.expand(text, lookup) : text;
    return { text: extended ? `${extended.text} ${value}` : value, simple };
  }

  private wildcard(pattern: string): string[] {
    const written = pattern.slice(0, pattern.lastIndexOf("/", pattern.search(/[*?]|$/)) + 1);
    const fixed = resolve(this.folder, written);
    return this.tree
      .glob(resolve(this.folder, pattern), false, this.budget)
      .map((path) => written + path.slice(fixed ? fixed.length + 1 : 0));
  }

  private search(folders: string): void {
    for (const folder of wordsOf(folders.replaceAll(":", " "))) this.searched.push(folder);
  }

  private include(file: string): void {
    if (this.reading.has(file)) return;
    const text = this.tree.sources.text(file) ?? "";
    this.files.add(file);
    this.reading.add(file);
    this.budget.spend(text.length);
    this.budget.nested(() => this.run(linesOf(text, file), this.lookup));
    this.reading.delete(file);
  }

  private run(lines: readonly Line[], lookup: Lookup): void {
    const arms: Arm[] = [];
    let rule: MakeRule | undefined;
    const pending = lines.values();
    for (const line of pending) {
      this.budget.spend(STEP);
      const live = (arms.at(-1) ?? "taken") === "taken";
      if (rule && line.text.startsWith("\t")) {
        if (live) rule.recipe.push(line.text);
        continue;
      }
      const text = withoutComment(line.text).trim();
      if (!text) continue;
      this.at = line.at;
      const [whole = "", keyword = ""] = /^(?:(?:export|override) +)?([a-z-]+)(?:\s+|$|(?=\())/.exec(text) ?? [];
      const rest = text.slice(whole.length);
      if (/^ifn?(eq|def)$/.test(keyword)) arms.push(live ? this.arm(text, lookup) : "passed");
      else if (keyword === "else") arms.push(arms.pop() === "waiting" ? this.arm(rest, lookup) : "passed");
      else if (keyword === "endif") arms.pop();
      else if (keyword === "define") {
        const body = definitionBody(pending);
        const name = this.expander.expand(/^[^\s=:]*/.exec(rest)?.[0] ?? "", lookup);
        if (live) this.variables.set(name, { text: body, simple: false });
      } else if (!live) continue;
      else if (/^[-s]?include$/.test(keyword)) {
        for (const name of wordsOf(this.expander.expand(rest, lookup))) {
          for (const file of this.wildcard(name)) this.include(resolve(this.folder, file));
        }
      } else if (keyword === "vpath") this.search(this.expander.expand(rest.replace(/^\S+/, ""), lookup));
      else if (rule && line.text.startsWith("  ") && isCommand(text)) rule.recipe.push(text);
      else rule = this.statement(text, line.at, lookup);
    }
  }

  private arm(condition: string, lookup: Lookup): Arm {
    const [whole, negated, kind] = /^if(n?)(eq|def)\s*/.exec(condition) ?? [];
    if (!whole) return "taken";
    const operands = condition.slice(whole.length);
    let open = false as boolean;
    const watched: Lookup = (name) => {
      open ||= !lookup(name) || this.optional.has(name);
      return lookup(name);
    };
    const expand = (text: string): string => this.expander.expand(text, watched).trim();
    let holds: boolean;
    if (kind === "def") holds = Boolean(watched(expand(operands))?.text);
    else {
      const sides = operands.startsWith("(") ? splitArguments(operands.slice(1, -1)) : operands.split(/["']/);
      const [left = "", right = ""] = operands.startsWith("(") ? sides : [sides[1], sides[3]];
      holds = expand(left) === expand(right);
    }
    if (open) this.open = true;
    if (open && this.options === "enabled") {
      const key = operands.replace(/\s/g, "");
      holds = this.assumed.get(key) ?? !negated;
      this.assumed.set(key, holds);
    }
    return holds === !negated ? "taken" : "waiting";
  }

  /** An assignment, a rule, or a bare `$(eval …)`. */
  private statement(text: string, at: Range, lookup: Lookup): MakeRule | undefined {
    const expand = (part: string): string[] => wordsOf(this.expander.expand(part, lookup));
    const assignment = parseAssignment(text);
    if (assignment) {
      const name = expand(assignment.name).at(-1) ?? "";
      if (assignment.operator === "?=" && !lookup(name)) this.optional.add(name);
      this.variables.set(name, this.assigned({ ...assignment, name }, lookup));
      return undefined;
    }
    const colon = findOutside(text, ":");
    const targets = expand(colon < 0 ? text : text.slice(0, colon));
    if (colon < 0) return undefined;
    const rest = text.slice(colon + 1).replace(/^:/, "");
    const semicolon = findOutside(rest, ";");
    const head = semicolon < 0 ? rest : rest.slice(0, semicolon);
    const specific = parseAssignment(head);
    if (specific) {
      const name = expand(specific.name).at(-1) ?? "";
      for (const target of targets) this.specific.push({ ...specific, name, target });
      return undefined;
    }
    const second = findOutside(head, ":");
    const rule: MakeRule = {
      targets,
      pattern: second < 0 ? undefined : expand(head.slice(0, second))[0],
      prerequisites: expand(head.slice(second + 1).split("|")[0] ?? ""),
      recipe: semicolon < 0 ? [] : [rest.slice(semicolon + 1)],
      at,
    };
    this.budget.spend(targets.length * (rule.prerequisites.length + 1) * 10);
    this.rules.push(rule);
    return rule;
  }
}

function parseAssignment(text: string): Assignment | undefined {
  const at = findOutside(text, ":=");
  const operator = at < 0 ? undefined : /^:{0,3}=/.exec(text.slice(at, at + 4))?.[0];
  if (!operator) return undefined;
  const prefix = operator === "=" ? (/[+?!]/.exec(text.charAt(at - 1))?.[0] ?? "") : "";
  return {
    name: text.slice(0, at - prefix.length),
    operator: prefix + operator,
    text: text.slice(at + operator.length).trim(),
  };
}

/** A recipe line whose tab an editor turned into spaces. */
function isCommand(text: string): boolean {
  return /\s-[co]\s/.test(text) && !/^\S+\s*[:+?]?=/.test(text);
}

function withoutComment(text: string): string {
  const hash = text.search(/(?<!\\)#/);
  return hash < 0 ? text : text.slice(0, hash);
}

function definitionBody(pending: Iterator<Line>): string {
  const body: string[] = [];
  for (let next = pending.next(); !next.done && !/^\s*endef\b/.test(next.value.text); next = pending.next()) {
    body.push(next.value.text);
  }
  return body.join("\n");
}

/** Logical lines, each placed at its first physical one. */
function linesOf(text: string, file: string): Line[] {
  const lines: Line[] = [];
  let parts: string[] = [];
  let at: Range | undefined;
  let start = 0;
  for (const physical of `${text}\n`.split("\n")) {
    const content = physical.replace(/^\uFEFF|\r$/g, "");
    at ??= { file, start, end: start + content.length };
    start += physical.length + 1;
    const continues = content.endsWith("\\");
    parts.push(continues ? content.slice(0, -1) : content);
    if (continues) continue;
    if (parts.length > 1 || content) lines.push({ text: parts.join(" "), at });
    parts = [];
    at = undefined;
  }
  return lines;
}
