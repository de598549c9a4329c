/** Runs a Meson project far enough to learn its targets. */
import type { Compilation } from "../builds";
import { folderOf, resolve } from "../../paths";
import { Budget, type Options, type Reading } from "../reading";
import { compilationsIn, type DeclaredTarget } from "../targets";
import type { Tree } from "../tree";
import { MesonParser, type Node, type Statement } from "./parse";

/** A path from `files()` starts with "/", for the workspace's root. A target is its name. `undefined` is unknown. */
type Value = string | boolean | undefined | readonly Value[] | Map<string, Value>;
type Call = Extract<Node, { kind: "call" }>;

const TARGET = /^(executable|library|(static|shared)_library|both_libraries|shared_module|extension_module)$/;

export class MesonRun implements Reading {
  open = false;
  private readonly budget = new Budget();
  private readonly variables = new Map<string, Value>();
  private readonly targets = new Map<DeclaredTarget, readonly string[]>();
  private readonly entered = new Set<string>();
  private projectFlags: readonly string[] = [];
  private folder = "";

  constructor(
    private readonly tree: Tree,
    private readonly root: string,
    private readonly options: Options,
  ) {
    this.variables.set("true", true).set("false", false);
    this.budget.attempt(tree.memory, root, () => this.enter(folderOf(root)));
  }

  compilations(path: string): Compilation[] {
    const flagsOf = (target: DeclaredTarget): string[] => [...this.projectFlags, ...(this.targets.get(target) ?? [])];
    let found: Compilation[] = [];
    this.budget.attempt(this.tree.memory, this.root, () => {
      found = compilationsIn([...this.targets.keys()], path, flagsOf, this.budget);
    });
    return found;
  }

  reached(file: string): boolean {
    return this.entered.has(folderOf(file));
  }

  private enter(folder: string): void {
    const file = resolve(folder, "meson.build");
    if (this.entered.has(folder) || !this.tree.has(file)) return;
    const outer = this.folder;
    this.entered.add((this.folder = folder));
    this.run(new MesonParser(this.tree.sources.text(file) ?? "", file, this.budget).statements());
    this.folder = outer;
  }

  private run(statements: readonly Statement[]): void {
    this.budget.nested(() => {
      for (const statement of statements) {
        if (statement.kind === "if") this.run(statement.arms.find(({ test }) => !test || this.holds(test))?.body ?? []);
        else if (statement.kind === "assign") this.variables.set(statement.name ?? "", this.value(statement.value));
        else {
          const over = this.value(statement.over);
          const turns = over instanceof Map ? [...over] : isList(over) ? over.map((item) => [item]) : [];
          for (const turn of turns) {
            statement.names.forEach((name, index) => this.variables.set(name, turn[index]));
            this.run(statement.body);
          }
        }
      }
      this.variables.delete("");
    });
  }

  private holds(test: Node): boolean {
    const value = this.value(test);
    this.open ||= value === undefined;
    return value === undefined ? this.options === "enabled" : value === true;
  }

  private value(node: Node): Value {
    return this.budget.nested((): Value => {
      switch (node.kind) {
        case "name":
          return this.variables.get(node.text);
        case "text":
          return this.format(node.text, (name) => this.variables.get(name));
        case "list":
          return node.items.map((item) => this.value(item.value));
        case "dictionary":
          return new Map(node.items.map(({ key, value }) => [this.text(key && this.value(key)), this.value(value)]));
        case "call":
          return this.call(node);
        case "operator":
          if (node.operator !== "?") return this.operate(node.operator, this.value(node.left), this.value(node.right));
          return this.operate("[", this.value(node.right), this.holds(node.left) ? "0" : "1");
      }
    });
  }

  private operate(operator: string, left: Value, right: Value): Value {
    if (operator === "[") return isList(left) ? left.at(Number(this.text(right))) : lookUp(left, this.text(right));
    if (operator === "+" && (isList(left) || isList(right))) {
      const items = [left, right].flatMap((side) => (isList(side) ? side : [side]));
      this.budget.spend(items.length * 5);
      return items;
    }
    if (operator === "and" && (left === false || right === false)) return false;
    if (operator === "or" && (left === true || right === true)) return true;
    if (operator === "not") return left === undefined ? undefined : !left;
    if (left === undefined || right === undefined) return undefined;
    if (operator === "and" || operator === "or") return right;
    if (operator === "==" || operator === "!=") return (left === right) === (operator === "==");
    if (operator !== "+" && operator !== "/") return undefined;
    return this.budget.join([this.text(left), this.text(right)], operator === "/" ? "/" : "");
  }

  private call(call: Call): Value {
    const object = call.object && this.value(call.object);
    const args = call.items.filter((item) => !item.key).map((item) => this.value(item.value));
    const named = (keyword: RegExp): string[] =>
      call.items.flatMap(({ key, value }) =>
        key?.kind === "name" && keyword.test(key.text) ? this.strings(this.value(value)) : [],
      );
    const { name } = call;
    if (TARGET.test(name)) {
      const [title = "", ...sources] = [...this.strings(args), ...named(/^sources$/)];
      const target: DeclaredTarget = {
        name: title,
        kind: name === "executable" ? "program" : "library",
        at: call.at,
        sources: sources.map((source) => ({ path: resolve(`/${this.folder}`, source).slice(1) })),
        links: named(/^(link_with|link_whole|objects|dependencies)$/),
      };
      this.targets.set(target, named(/^(c|cpp|cuda)_args$/));
      return title;
    }
    if (name === "files") return this.strings(args).map((file) => resolve(`/${this.folder}`, file));
    if (name === "current_source_dir") return `/${this.folder}`;
    if (name === "join_paths") return this.budget.join(this.strings(args), "/");
    if (name === "declare_dependency") return named(/^(link_with|link_whole)$/);
    if (name === "format") return this.format(this.text(object), (index) => args[Number(index)]);
    if (name === "to_upper") return this.text(object).toUpperCase();
    if (name === "to_lower") return this.text(object).toLowerCase();
    if (name === "get") return this.operate("[", object, args[0]) ?? args[1];
    if (name.startsWith("extract_")) return object;
    if (name === "subdir") this.enter(resolve(this.folder, this.text(args[0])));
    else if (/^add_(project|global)_arguments$/.test(name)) this.projectFlags = this.strings([this.projectFlags, args]);
    return undefined;
  }

  private format(text: string, lookup: (name: string) => Value): string {
    return this.text(text).replace(/@(\w+)@/g, (whole, name: string) => this.text(lookup(name) ?? whole));
  }

  private text(value: Value): string {
    const text = typeof value === "string" ? value : "";
    this.budget.spend(text.length);
    return text;
  }

  private strings(value: Value): string[] {
    if (isList(value)) return this.budget.nested(() => value.flatMap((item) => this.strings(item)));
    this.budget.spend(10);
    return typeof value === "string" ? [this.text(value)] : [];
  }
}

function isList(value: Value): value is readonly Value[] {
  return Array.isArray(value);
}

function lookUp(dictionary: Value, key: string): Value {
  return dictionary instanceof Map ? dictionary.get(key) : undefined;
}
