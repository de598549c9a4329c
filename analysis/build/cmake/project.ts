/** The commands that declare targets, their flags and generated sources. */
import type { Range } from "../../facts/span";
import type { Compilation } from "../builds";
import { shellCommands } from "../command-line";
import { folderOf, nameOf, resolve } from "../../paths";
import { append, type Budget, STEP } from "../reading";
import { compilationsIn, type DeclaredTarget, type TargetSource } from "../targets";
import type { Tree } from "../tree";
import { listOf, type Scope } from "./scope";
import { configured } from "./values";

/** Stand-ins for the absolute paths of the workspace and of the build folder. */
export const SOURCE_ROOT = "/~source";
export const BINARY_ROOT = "/~binary";

/** Flags of `add_definitions` and its kin, kept in a variable so that subfolders inherit them. */
const FOLDER_FLAGS = "<flags>";
const FLAG_VARIABLES = [FOLDER_FLAGS, "CMAKE_C_FLAGS", "CMAKE_CXX_FLAGS"];
const GPU_FLAG_VARIABLES = ["CMAKE_CUDA_FLAGS", "CUDA_NVCC_FLAGS", "CMAKE_HIP_FLAGS", "HIP_HIPCC_FLAGS"];

export function workspacePath(absolute: string): string {
  return absolute.slice(absolute.startsWith(SOURCE_ROOT) ? SOURCE_ROOT.length + 1 : 0);
}

export class Project {
  private readonly targets = new Map<string, DeclaredTarget>();
  private readonly folders = new Map<string, Scope>();
  /** By target name or workspace path. */
  private readonly flags = new Map<string, string[]>();
  /** Flags that a target passes on to those that link it. */
  private readonly exported = new Map<string, string[]>();
  private readonly generated = new Map<string, { readonly text: string; readonly at: Range }>();

  constructor(
    private readonly tree: Tree,
    private readonly budget: Budget,
  ) {}

  has(target: string): boolean {
    return this.targets.has(target);
  }

  compilations(path: string): Compilation[] {
    const flagsOfTarget = (target: DeclaredTarget): string[] => {
      const folder = this.folders.get(target.name);
      const variables = [...FLAG_VARIABLES, ...GPU_FLAG_VARIABLES];
      const linked = new Set(target.links);
      for (const name of linked) for (const next of this.targets.get(name)?.links ?? []) linked.add(next);
      const flags = [
        ...variables.flatMap((name) => listOf(folder?.get(name))),
        ...[...linked].flatMap((name) => this.exported.get(name) ?? []),
        ...(this.flags.get(target.name) ?? []),
        ...(this.flags.get(path) ?? []),
      ];
      this.budget.spend(flags.reduce((sum, flag) => sum + flag.length * 4, linked.size * 50));
      return flags.flatMap((flag) => shellCommands(flag).flat());
    };
    return compilationsIn([...this.targets.values()], path, flagsOfTarget, this.budget);
  }

  /** `folder` is the scope of the CMakeLists.txt, and `at` the command in it that led here. */
  run(command: string, args: readonly string[], scope: Scope, folder: Scope, at: Range): void {
    const [name = "", ...rest] = args;
    const here = scope.get("CMAKE_CURRENT_SOURCE_DIR") ?? "";
    const binary = scope.get("CMAKE_CURRENT_BINARY_DIR") ?? "";
    const kind = /^(?:cuda_|hip_)?add_(library|executable)$|^(?:pybind11|nanobind)_add_module$/.exec(command);
    if (kind) {
      const links = rest[0] === "ALIAS" ? rest.slice(1) : [];
      this.targets.set(name, { name, kind: kind[1] === "executable" ? "program" : "library", at, sources: [], links });
      this.folders.set(name, folder);
      this.addSources(name, rest, here, binary);
      if (rest.includes("OPTIONS")) this.addFlags(name, "OPTIONS", rest.slice(rest.indexOf("OPTIONS") + 1));
    } else if (command === "target_sources") this.addSources(name, rest, here, binary);
    else if (command === "target_link_libraries") for (const link of rest) this.targets.get(name)?.links.push(link);
    else if (/^target_compile_(definitions|options)$/.test(command)) this.addFlags(name, command, rest);
    else if (/^add_(definitions|compile_definitions|compile_options)$/.test(command)) {
      const flags = args.flatMap((value) => flagsOf(command, value));
      folder.set(FOLDER_FLAGS, [folder.get(FOLDER_FLAGS) ?? "", ...flags].join(";"));
    } else if (/^set_(property|target_properties|source_files_properties)$/.test(command)) {
      this.setProperties(command, args, here);
    } else if (command === "configure_file") {
      const template = resolve(here, name);
      const text = this.generated.get(template)?.text ?? this.tree.sources.text(workspacePath(template));
      const copied = rest.includes("COPYONLY");
      if (text)
        this.generated.set(resolve(binary, rest[0] ?? ""), { text: copied ? text : configured(text, scope), at });
    } else if (command === "file") this.file(args, scope, here, at);
  }

  private file([action, name = "", ...rest]: readonly string[], scope: Scope, here: string, at: Range): void {
    if (action === "WRITE" || action === "APPEND") {
      const path = resolve(here, name);
      const before = action === "APPEND" ? (this.generated.get(path)?.text ?? "") : "";
      this.generated.set(path, { text: before + rest.join(""), at });
    } else if ((action === "GENERATE" || action === "CONFIGURE") && rest[1] === "CONTENT") {
      const path = resolve(scope.get("CMAKE_CURRENT_BINARY_DIR") ?? "", rest[0] ?? "");
      this.generated.set(path, { text: configured(rest[2] ?? "", scope), at });
    } else if (action === "GLOB" || action === "GLOB_RECURSE") {
      const files = rest
        .filter((pattern) => pattern.includes("."))
        .flatMap((pattern) => this.tree.glob(workspacePath(resolve(here, pattern)), action !== "GLOB", this.budget));
      scope.set(name, files.map((file) => `${SOURCE_ROOT}/${file}`).join(";"));
    }
  }

  private addSources(name: string, args: readonly string[], here: string, binary: string): void {
    const target = this.targets.get(name);
    for (const arg of args.flatMap(listOf)) {
      const objects = /^\$<TARGET_OBJECTS:(.*)>$/.exec(arg)?.[1];
      if (objects) target?.links.push(objects);
      else for (const source of this.sourcesOf(withoutConditions(arg), here, binary)) target?.sources.push(source);
    }
  }

  /** A file itself, or for a generated one the workspace files that it includes. */
  private sourcesOf(written: string, here: string, binary: string): TargetSource[] {
    this.budget.spend(2 * STEP + here.length + binary.length);
    const path = [resolve(here, written), resolve(binary, written)].find((file) => this.generated.has(file));
    const wrapper = path === undefined ? undefined : this.generated.get(path);
    if (path === undefined || !wrapper) return [{ path: workspacePath(resolve(here, written)) }];
    const flags: string[] = [];
    const sources: TargetSource[] = [];
    this.budget.spend(wrapper.text.length);
    for (const line of wrapper.text.split("\n")) {
      const [, macro, value, included] = /^\s*#\s*(?:define\s+(\w+)(.*)|include\s*["<]([^">]+))/.exec(line) ?? [];
      if (macro) flags.push(`-D${macro}=${value?.trim() || "1"}`);
      if (!included) continue;
      const near = [here, folderOf(path), SOURCE_ROOT].map((folder) => workspacePath(resolve(folder, included)));
      const file = near.find((candidate) => this.tree.has(candidate)) ?? this.tree.named(nameOf(included))[0];
      if (file) sources.push({ path: file, wrapper: { path, flags, at: wrapper.at } });
    }
    return sources;
  }

  private addFlags(owner: string, kind: string, values: readonly string[]): void {
    let visibility = "PRIVATE";
    for (const value of values.flatMap(listOf)) {
      if (/^(PRIVATE|PUBLIC|INTERFACE)$/.test(value)) visibility = value;
      else {
        for (const flag of flagsOf(kind, value)) {
          if (visibility !== "INTERFACE") append(this.flags, owner, flag);
          if (visibility !== "PRIVATE") append(this.exported, owner, flag);
        }
      }
    }
  }

  private setProperties(command: string, args: readonly string[], here: string): void {
    const split = args.findIndex((arg) => arg === "PROPERTY" || arg === "PROPERTIES");
    const files = command.includes("source") || args[0] === "SOURCE";
    const size = args.slice(split).reduce((sum, arg) => sum + arg.length + 1, here.length);
    this.budget.spend(split * size);
    for (const name of args.slice(0, Math.max(split, 0))) {
      for (let index = split + 1; index < args.length; index += 2) {
        const property = args[index] ?? "";
        if (!/^COMPILE_(DEFINITIONS|FLAGS|OPTIONS)$/.test(property)) continue;
        const values = args.slice(index + 1, command === "set_property" ? undefined : index + 2);
        this.addFlags(files ? workspacePath(resolve(here, name)) : name, property, values);
        if (command === "set_property") break;
      }
    }
  }
}

/** A value of a command or property, as compiler flags. */
function flagsOf(kind: string, value: string): string[] {
  const text = withoutConditions(value).replace(/^SHELL:/, "");
  if (!text) return [];
  return [/compile_definitions/i.test(kind) ? `-D${text.replace(/^-D/, "").replaceAll('"', '\\"')}` : text];
}

/** `$<$<COMPILE_LANGUAGE:CUDA>:text>` counts as `text`. */
function withoutConditions(value: string): string {
  if (!value.startsWith("$<") && !value.endsWith(">")) return value;
  const start = value.includes(">:")
    ? value.lastIndexOf(">:") + 2
    : value.startsWith("$<")
      ? value.indexOf(":") + 1
      : 0;
  let end = value.length;
  while (value[end - 1] === ">") end--;
  return value.slice(start, end);
}
