/** Matches a Makefile's rules to its targets, as make's second phase does, and reads the compiler calls in them. */
import type { Range } from "../../facts/span";
import { isUnit } from "../../file-kinds";
import type { Compilation, Target } from "../builds";
import { compilesOnly, outputOf, readFlags, shellCommands } from "../command-line";
import { folderOf, nameOf, resolve } from "../../paths";
import { append, type Reading, STEP } from "../reading";
import type { Tree } from "../tree";
import { bind, type Lookup, type MakeVariable, stemOf, withStem } from "./expand";
import type { Makefile, MakeRule } from "./makefile";

/** A target with everything that the rules say about it. */
interface Job {
  readonly name: string;
  prerequisites: readonly string[];
  recipe: readonly string[];
  stem: string;
  at: Range;
}

const NOT_A_COMPILER =
  /^(echo|printf|cp|mv|rm|ln|cat|sed|awk|grep|tar|install|touch|python\d?|perl|clang-\w+|cppcheck)$/;
/** Expanding a recipe is the costly part, and some files are compiled hundreds of times. */
const MAX_LISTED = 16;
const LIBRARY = /\.(a|so|dylib|dll|lib|la)(\.[\d.]*)?$/;
const BUILT_IN_RECIPES = { c: "$(CC) $(CFLAGS)", cc: "$(CXX) $(CXXFLAGS)", cpp: "$(CXX) $(CXXFLAGS)" };

export class Recipes implements Reading {
  readonly open: boolean;
  private readonly jobs = new Map<string, Job>();
  /** The jobs that have a prerequisite, by its name without folders. */
  private readonly users = new Map<string, Job[]>();
  private readonly products = new Map<Job, Target | undefined>();

  constructor(
    private readonly tree: Tree,
    private readonly root: string,
    private readonly makefile: Makefile,
  ) {
    this.open = makefile.open;
    makefile.budget.attempt(tree.memory, root, () => this.plan());
  }

  compilations(path: string): Compilation[] {
    const found = new Map<string, Compilation>();
    const name = nameOf(path);
    const users = new Set(this.users.get(name));
    const mayCompile = (job: Job): boolean =>
      users.has(job) ||
      job.recipe.some((line) => line.includes(name) || (job.prerequisites.length === 0 && line.includes("-o")));
    this.makefile.budget.attempt(this.tree.memory, this.root, () => {
      for (const job of [...this.jobs.values()].filter(mayCompile).sort((a, b) => a.at.start - b.at.start)) {
        if (found.size >= MAX_LISTED) break;
        for (const words of this.commands(job)) {
          const names = (word: string): boolean => nameOf(word) === name && this.makefile.locate(word) === path;
          if (!isCompilerCall(words) || !words.some(names)) continue;
          const output = outputOf(words) ?? job.name;
          const own = compilesOnly(words) ? this.product(job) : productOf(output, [words]);
          const targets = own?.kind === "program" ? [own] : [...(own ? [own] : []), ...this.holders(job)];
          found.set(`${job.name} ${output}`, { ...readFlags(words), target: targets[0], targets, at: job.at });
        }
      }
    });
    return [...found.values()];
  }

  private plan(): void {
    const patterns: MakeRule[] = [];
    for (const written of this.makefile.rules) {
      const rule = fromSuffixRule(written);
      if (rule.targets.some((target) => target.includes("%"))) {
        if (rule.recipe.length > 0) patterns.push(rule);
      } else for (const target of rule.targets) if (!/^\.[A-Z_]+$/.test(target)) this.add(target, rule);
    }
    for (const job of this.jobs.values()) {
      if (job.recipe.length === 0) this.infer(job, patterns);
      for (const prerequisite of job.prerequisites) {
        append(this.users, nameOf(prerequisite), job);
        if (!/\.(h|hpp|cuh)$/.test(prerequisite) && !isUnit(prerequisite)) this.job(prerequisite, job.at);
      }
    }
  }

  private job(written: string, at: Range): Job {
    const name = resolve("", written);
    const job = this.jobs.get(name) ?? { name, prerequisites: [], recipe: [], stem: name.replace(/\.\w*$/, ""), at };
    this.jobs.set(name, job);
    return job;
  }

  private add(target: string, rule: MakeRule, inferredStem?: string): void {
    const job = this.job(target, rule.at);
    const stem = inferredStem ?? (rule.pattern === undefined ? undefined : stemOf(rule.pattern, target));
    const added = stem === undefined ? rule.prerequisites : rule.prerequisites.map((word) => withStem(word, stem));
    this.makefile.budget.spend(job.prerequisites.length + added.length * (1 + (stem?.length ?? 0)));
    if (rule.recipe.length === 0) job.prerequisites = [...job.prerequisites, ...added];
    else {
      job.prerequisites = [...added, ...job.prerequisites];
      job.recipe = rule.recipe;
      job.stem = stem ?? job.stem;
      job.at = rule.at;
    }
  }

  /** Applies the pattern rule with the shortest stem whose source exists, or else a built-in one. */
  private infer(job: Job, patterns: readonly MakeRule[]): void {
    const builtIn = Object.entries(job.name.endsWith(".o") ? BUILT_IN_RECIPES : {}).map(([extension, compiler]) => ({
      targets: ["%.o"],
      prerequisites: [`%.${extension}`],
      recipe: [`${compiler} $(CPPFLAGS) -c $< -o $@`],
      at: job.at,
    }));
    let best: { readonly rule: MakeRule; readonly stem: string } | undefined;
    for (const rule of [...patterns, ...builtIn]) {
      for (const target of rule.targets) {
        this.makefile.budget.spend(STEP);
        const stem = stemOf(target, job.name) ?? stemOf(resolve("", target), job.name);
        if (!stem || (best && best.stem.length <= stem.length)) continue;
        const source = withStem(rule.prerequisites[0] ?? "", stem);
        // `%: %.o` links a program from an object that another pattern makes.
        const linked = !job.name.includes(".") && source.endsWith(".o") && job.prerequisites.length > 0;
        if (!source || linked || this.makefile.locate(source)) best = { rule, stem };
      }
    }
    if (best) this.add(job.name, best.rule, best.stem);
  }

  private usersOf(job: Job): Job[] {
    const users = this.users.get(nameOf(job.name)) ?? [];
    this.makefile.budget.spend(users.reduce((work, user) => work + STEP + user.prerequisites.length, 0));
    const names = (word: string): boolean =>
      word === job.name || (word.includes("/") && resolve("", word) === job.name);
    return users.filter((user) => user.prerequisites.some(names));
  }

  private commands(job: Job): string[][] {
    const { expander, budget } = this.makefile;
    const automatic = new Map<string, string>();
    const all = budget.join([...new Set(job.prerequisites)], " ");
    const values = { "@": job.name, "<": job.prerequisites[0] ?? "", "*": job.stem, "^": all, "+": all, "?": all };
    for (const [name, value] of Object.entries(values)) automatic.set(name, value);
    for (const name of ["@", "<", "*"] as const) {
      automatic.set(`${name}F`, nameOf(values[name])).set(`${name}D`, folderOf(values[name]) || ".");
    }
    const lookup = bind(this.variablesOf(job), automatic);
    return job.recipe.flatMap((line) => {
      const text = expander.expand(line, lookup);
      budget.spend(text.length * 4);
      return shellCommands(text.replace(/^[\s@+]*(-(?![A-Z]|[co]\b))?/, ""));
    });
  }

  /** A target has its own variables, and those of the targets that it is built for. */
  private variablesOf(job: Job): Lookup {
    const { makefile } = this;
    if (makefile.specific.length === 0) return makefile.lookup;
    const chain = new Set([job]);
    for (const link of chain) chain.add(this.usersOf(link)[0] ?? link);
    const own = new Map<string, MakeVariable>();
    const lookup: Lookup = (name) => own.get(name) ?? makefile.lookup(name);
    for (const { name } of [...chain].reverse()) {
      makefile.budget.spend(makefile.specific.length * 10);
      for (const assignment of makefile.specific) {
        if (stemOf(assignment.target, name) === undefined) continue;
        own.set(assignment.name, makefile.assigned(assignment, lookup));
      }
    }
    return lookup;
  }

  private holders(first: Job): Target[] {
    const reached = new Set([first]);
    const holders: Target[] = [];
    for (const job of reached) {
      const product = job === first ? undefined : this.product(job);
      if (product) holders.push(product);
      if (product?.kind !== "program") for (const user of this.usersOf(job)) reached.add(user);
    }
    return holders;
  }

  private product(job: Job): Target | undefined {
    if (!this.products.has(job)) {
      const linksImplicitly = job.recipe.length === 0 && job.prerequisites.includes(`${job.name}.o`);
      const product = productOf(job.name, linksImplicitly ? [["cc", "-o", job.name]] : this.commands(job));
      this.products.set(job, product);
    }
    return this.products.get(job);
  }
}

function productOf(name: string, commands: readonly (readonly string[])[]): Target | undefined {
  const archives = (words: readonly string[]): boolean =>
    /(^|[-/])ar$/.test(words[0] ?? "") || words.some((word) => /^(--?shared|-dynamiclib|--?lib)$/.test(word));
  if (LIBRARY.test(name) || commands.some(archives)) return { name, kind: "library" };
  const links = (words: readonly string[]): boolean => isCompilerCall(words) && !compilesOnly(words);
  return !/\.(o|obj)$/.test(name) && commands.some(links) ? { name, kind: "program" } : undefined;
}

/** Judged by the flags, because the compiler is often a variable that is set elsewhere. */
function isCompilerCall(words: readonly string[]): boolean {
  if (NOT_A_COMPILER.test(nameOf(words[0] ?? "")) || words.some((word) => /^-(E|M|MM|S)$/.test(word))) return false;
  return compilesOnly(words) || words.includes("-o");
}

/** `.c.o:` means `%.o: %.c`. */
function fromSuffixRule(rule: MakeRule): MakeRule {
  const [, from, to] = /^(\.[a-z+]+)(\.\w+)$/.exec(rule.targets[0] ?? "") ?? [];
  return from && rule.prerequisites.length === 0 ? { ...rule, targets: [`%${to}`], prerequisites: [`%${from}`] } : rule;
}
