/** Runs a CMake project's control flow, entering only the folders that are asked for. */
import type { Range } from "../../facts/span";
import type { Compilation } from "../builds";
import { flatMapped } from "../../lists";
import { folderOf, isInside, resolve } from "../../paths";
import { Budget, type Options, type Reading, STEP } from "../reading";
import type { Tree } from "../tree";
import { holds } from "./conditions";
import type { Command } from "./parse";
import { BINARY_ROOT, Project, SOURCE_ROOT, workspacePath } from "./project";
import { Scope } from "./scope";
import { fileNameComponent, listCommand, loopItems, mathCommand, parseArguments, stringCommand } from "./values";

type Exit = "return" | "break" | "continue" | undefined;

interface Frame {
  readonly scope: Scope;
  readonly folder: Scope;
  /** The outermost call, when running a function or macro. */
  readonly call?: Range;
}

/** A `while` whose test depends on a command that is not modelled would never end. */
const MAX_TURNS = 200;

const VALUE_COMMANDS = new Map([
  ["list", listCommand],
  ["string", stringCommand],
  ["math", mathCommand],
  ["get_filename_component", fileNameComponent],
  ["cmake_parse_arguments", parseArguments],
]);

export class CMakeRun implements Reading {
  open = false;
  private readonly budget = new Budget();
  private readonly project: Project;
  private readonly cache = new Scope(this.budget);
  private readonly callables = new Map<string, Command>();
  private readonly entered = new Set<string>();
  private readonly including = new Set<string>();

  /** `lists` are the CMakeLists.txt files that matter, outermost first. */
  constructor(
    private readonly tree: Tree,
    private readonly parse: (file: string) => readonly Command[],
    private readonly lists: readonly string[],
    private readonly options: Options,
  ) {
    this.project = new Project(tree, this.budget);
    const root = lists[0] ?? "";
    for (const prefix of ["CMAKE", "PROJECT"]) this.setFolders(this.cache, prefix, folderOf(root));
    this.budget.attempt(tree.memory, root, () => this.enter(folderOf(root), this.cache));
  }

  compilations(path: string): readonly Compilation[] {
    let found: readonly Compilation[] = [];
    this.budget.attempt(this.tree.memory, this.lists[0] ?? "", () => {
      found = this.project.compilations(path);
    });
    return found;
  }

  /** Whether the project's own commands led to this CMakeLists.txt. */
  reached(list: string): boolean {
    return this.entered.has(folderOf(list));
  }

  private setFolders(scope: Scope, prefix: string, folder: string): void {
    scope.set(`${prefix}_SOURCE_DIR`, resolve(SOURCE_ROOT, folder));
    scope.set(`${prefix}_BINARY_DIR`, resolve(BINARY_ROOT, folder));
  }

  private enter(folder: string, parent: Scope): void {
    if (!this.lists.some((list) => isInside(list, folder))) return;
    const scope = new Scope(this.budget, parent);
    this.entered.add(folder);
    this.setFolders(scope, "CMAKE_CURRENT", folder);
    this.include(resolve(folder, "CMakeLists.txt"), { scope, folder: scope });
  }

  private include(file: string, frame: Frame): void {
    if (this.including.has(file) || !this.tree.has(file)) return;
    const outer = frame.scope.get("CMAKE_CURRENT_LIST_DIR");
    frame.scope.set("CMAKE_CURRENT_LIST_DIR", resolve(SOURCE_ROOT, folderOf(file)));
    this.including.add(file);
    this.block(this.parse(file), frame);
    this.including.delete(file);
    frame.scope.set("CMAKE_CURRENT_LIST_DIR", outer);
  }

  private block(commands: readonly Command[], frame: Frame): Exit {
    return this.budget.nested(() => {
      for (const command of commands) {
        const exit = this.command(command, frame);
        if (exit) return exit;
      }
      return undefined;
    });
  }

  private command(command: Command, frame: Frame): Exit {
    this.budget.spend(STEP);
    const { name } = command;
    const { scope } = frame;
    if (name === "message") return undefined;
    if (name === "return" || name === "break" || name === "continue") return name;
    if (name === "if") {
      let arm: Command | undefined = command;
      while (arm && arm.name !== "else" && !this.decide(arm, scope)) arm = arm.next;
      return arm && this.block(arm.body, frame);
    }
    const args = flatMapped(command.args, (arg) => scope.argument(arg));
    if (name === "foreach" || name === "while") return this.loop(command, args, frame);
    const callable = this.callables.get(name);
    // A project may wrap a built-in command, and reach the original with a leading underscore.
    if (callable) return this.call(callable, args, { scope, folder: frame.folder, call: frame.call ?? command.at });
    this.builtIn(name.replace(/^_/, ""), command, args, frame);
    return undefined;
  }

  private builtIn(name: string, command: Command, args: readonly string[], frame: Frame): void {
    const { scope } = frame;
    const [first = "", ...rest] = args;
    const here = (path: string): string => workspacePath(resolve(scope.get("CMAKE_CURRENT_SOURCE_DIR") ?? "", path));
    if (name === "set") {
      const cached = rest.indexOf("CACHE");
      if (cached >= 0) this.cache.set(first, this.cache.get(first) ?? rest.slice(0, cached).join(";"));
      else if (rest.at(-1) === "PARENT_SCOPE") scope.setInParent(first, rest.slice(0, -1).join(";"));
      else scope.set(first, rest.length > 0 ? rest.join(";") : undefined);
    } else if (name === "unset") scope.set(first, undefined);
    else if (name === "option") this.cache.set(first, rest[1] ?? "OFF");
    else if (name === "function" || name === "macro") this.callables.set(first.toLowerCase(), command);
    else if (name === "add_subdirectory") this.enter(here(first), scope);
    else if (name === "include") this.include(this.tree.named(`${first}.cmake`)[0] ?? here(first), frame);
    else if (name === "project") {
      scope.set("PROJECT_NAME", first);
      for (const prefix of ["PROJECT", first]) this.setFolders(scope, prefix, here("."));
    } else if (VALUE_COMMANDS.has(name)) VALUE_COMMANDS.get(name)?.(args, scope);
    else this.project.run(name, args, scope, frame.folder, frame.call ?? command.at);
  }

  private decide(arm: Command, scope: Scope): boolean {
    let open = false as boolean;
    const result = holds(arm.args, scope, {
      variable: (name) => {
        // By convention options and probes are in capitals; an unset name in lower case is a local.
        open ||= scope.get(name) === this.cache.get(name) && /^[A-Z]/.test(name) && !name.startsWith("ARG");
        return scope.get(name);
      },
      test: (keyword, operand) => {
        if (keyword === "TARGET") return this.project.has(operand);
        if (keyword === "COMMAND") return this.callables.has(operand.toLowerCase());
        return keyword === "IS_ABSOLUTE" ? operand.startsWith("/") : operand.startsWith(SOURCE_ROOT);
      },
    });
    if (!open || arm.name === "while") return result;
    this.open = true;
    // `if(NOT FOUND) return()` is not a feature to switch on.
    if (arm.body.some((command) => command.name === "return")) return result && this.options === "default";
    return this.options === "enabled" ? this.assume(arm) : result;
  }

  /** Enters an arm unless an earlier one assumed the opposite. */
  private assume(arm: Command): boolean {
    const words = arm.args.map((arg) => arg.text);
    const negated = words[0] === "NOT";
    const key = `<assumed> ${words.slice(negated ? 1 : 0).join(" ")}`;
    if (this.cache.get(key) === undefined) this.cache.set(key, String(!negated));
    return this.cache.get(key) === String(!negated);
  }

  private loop(command: Command, [variable = "", ...rest]: readonly string[], frame: Frame): Exit {
    const { scope } = frame;
    const items = command.name === "foreach" ? loopItems(rest, scope) : undefined;
    for (let turn = 0; items ? turn < items.length : turn < MAX_TURNS && this.decide(command, scope); turn++) {
      if (items) scope.set(variable, items[turn]);
      const exit = this.block(command.body, frame);
      if (exit === "return") return exit;
      if (exit === "break") break;
    }
    return undefined;
  }

  private call(callable: Command, args: readonly string[], frame: Frame): Exit {
    const isMacro = callable.name === "macro";
    const scope = isMacro ? frame.scope : new Scope(this.budget, frame.scope);
    const params = callable.args.slice(1).map((arg) => arg.text);
    const bound = new Map<string, string | undefined>([
      ["ARGC", String(args.length)],
      ["ARGV", args.join(";")],
      ["ARGN", args.slice(params.length).join(";")],
      ...params.map((param, index) => [param, args[index]] as const),
    ]);
    for (let index = 0; index < 10; index++) bound.set(`ARGV${index}`, args[index]);
    this.budget.spend(bound.size * 5);
    const outer = isMacro ? [...bound.keys()].map((name) => [name, scope.get(name)] as const) : [];
    for (const [name, value] of bound) scope.set(name, value);
    const exit = this.block(callable.body, { scope, folder: frame.folder, call: frame.call });
    // A macro's parameters are substituted text, not variables of its caller.
    for (const [name, value] of outer) if (scope.get(name) === bound.get(name)) scope.set(name, value);
    return isMacro ? exit : undefined;
  }
}
