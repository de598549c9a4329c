/** Finds the writes to device symbols in a flow, and the launches that read them. */
import { MODULE_TYPE } from "../../apis/gpu";
import type { FunctionFact, VariableFact } from "../../facts/outline";
import { walk } from "../../facts/walk";
import { mayBe } from "../../flow/alias";
import type { Launch } from "../../flow/effects";
import { Flows } from "../../flow/flows";
import { chainOf, is, nodesOf, type Flow, type Node, type NodeOf } from "../../flow/graph";
import { functorsOf, kernelsOf } from "../../flow/kernels";
import { globalKey } from "../../flow/places";
import { isIn, storeOf, Stores, type Store } from "../../flow/stores";
import {
  constant,
  dependsOn,
  describe,
  isStatic,
  isThreadLocal,
  options,
  pathOf,
  paths,
  pathsIn,
  type Root,
  type Value,
} from "../../flow/values";
import { isKernel } from "../../program/calls";
import { Device, isDeviceSymbol } from "../../program/device";
import type { Program } from "../../program/program";
import type { Work } from "../ordered";
import type { Scene } from "../scene";
import { Stagings } from "./climb";
import type { Medium, Reader, Resource, Use, Write } from "./medium";
import type { Staging } from "./stagings";
import { callersWhile } from "./statics";

export interface DeviceSymbol extends Resource {
  /** The declaration, for a symbol that is compiled with the program. */
  readonly fact?: VariableFact;
  /** The module, for a symbol that is looked up at run time. */
  readonly module?: Value;
  /** The keys of the constant texts and images that the module was made from, where a write shows them. */
  readonly sources?: readonly string[];
}

export interface SymbolWrite extends Write {
  readonly resource: DeviceSymbol;
  readonly node: NodeOf<"copy">;
}

export type SymbolStaging = Staging<SymbolWrite, Work>;

export class Symbols implements Medium<SymbolWrite, Work> {
  readonly onDevice = true;
  readonly stagings: Stagings<SymbolWrite, Work>;
  /** The innermost functions that write a known symbol by way of this one's API calls. */
  readonly writersFrom: (seed: FunctionFact) => readonly FunctionFact[];
  /** The fields and globals in which the address of a symbol is kept. */
  private readonly addresses: (none: undefined) => readonly (readonly [Store, DeviceSymbol])[];
  private readonly flows: Flows;

  constructor(private readonly program: Program) {
    this.flows = program.shared(Flows);
    this.stagings = new Stagings(program, this);
    this.writersFrom = program.memory.remember((seed: FunctionFact) => this.findWriters(seed));
    this.addresses = program.memory.remember(() => {
      const getters = program.apis.names((row) => row.does === "symbol-address").flatMap(program.calls.using);
      return [...new Set(getters)].flatMap((fn) => this.climb(fn)).flatMap((flow) => this.keptIn(flow));
    });
  }

  writesIn({ flow }: Pick<Scene, "flow">): SymbolWrite[] {
    return nodesOf(flow, "copy").flatMap((node) => {
      const { target, symbolOffset, data: content } = node.effect;
      const named = symbolOffset && target.kind === "constant" ? this.byName(String(target.value), node) : undefined;
      const symbol = named ?? this.symbolOf(target);
      if (!symbol || this.isPrivate(symbol, flow)) return [];
      const steps =
        paths(target)[0]?.steps.map((step) => (step.kind === "field" ? constant(step.name) : step.index)) ?? [];
      const offset = symbolOffset ? [symbolOffset, ...steps] : paths(target)[0]?.offset ? steps.slice(-1) : [];
      const resource = symbol.module ? { ...symbol, sources: sourcesOf(symbol.module, node) } : symbol;
      return [{ resource, node, content, offset }];
    });
  }

  useAt({ flow }: Scene, node: Node, { resource }: SymbolWrite): Use<Work> | undefined {
    if (is(node, "copy"))
      return node.effect.source && this.symbolOf(node.effect.source)?.key === resource.key ? { node } : undefined;
    const reader = is(node, "launch") ? this.reader(node.effect, resource, flow) : undefined;
    return reader && is(node, "launch") ? { node, reader } : undefined;
  }

  writersOf({ name, fact }: DeviceSymbol): FunctionFact[] {
    const { apis, calls, reach, sources } = this.program;
    const words = apis.symbolWriters();
    const named = new Set(
      fact
        ? calls.using(name).flatMap((fn) => [fn, ...(reach.gpu(fn) ? calls.callees(fn) : [])])
        : words.flatMap(calls.using),
    );
    const seeds = [...named].filter((fn) => words.some((word) => sources.words(fn).all.has(word)));
    return [...new Set(seeds.flatMap(this.writersFrom))];
  }

  /** Modules that are built from different sources have different symbols of one name. */
  areApart({ sources: mine }: DeviceSymbol, { sources: theirs }: DeviceSymbol): boolean {
    return !!mine?.length && !!theirs?.length && !mine.some((source) => theirs.includes(source));
  }

  hasNamesake({ name, fact }: DeviceSymbol): boolean {
    const { names, sources } = this.program;
    const declared = sources.filesDefining("variable", name).flatMap((file) => names.inFile("variable", name, file));
    return (
      declared.filter((other) => isDeviceSymbol(other) && !other.specifiers.includes("extern") && other !== fact)
        .length > (fact ? 0 : 1)
    );
  }

  symbolOf(value: Value): DeviceSymbol | undefined {
    return (
      directSymbol(value) ??
      (paths(value).some(storeOf) ? this.addresses(undefined).find(([store]) => isIn(store, value))?.[1] : undefined)
    );
  }

  /** The kernel of a launch, if it reads the symbol. */
  reader(launch: Launch, symbol: DeviceSymbol, flow: Flow): Reader | undefined {
    const kernels = kernelsOf(this.program, launch);
    const name = kernels[0]?.name ?? describe(launch.kernel);
    if (launch.args.some((arg) => this.symbolOf(arg)?.key === symbol.key && arg.type?.type.pointers !== 0))
      return { name };
    if (symbol.module)
      return kernels.length === 0 && this.fromModule(launch.kernel, symbol.module, flow)
        ? { name: paths(launch.kernel)[0]?.root.label ?? "" }
        : undefined;
    if (!symbol.fact) return undefined;
    const device = this.program.shared(Device);
    const { readers } = device.usesOf(symbol.fact);
    const direct =
      kernels.find((kernel) => readers.has(kernel)) ??
      functorsOf(this.program, launch).find((functor) => readers.has(functor));
    if (direct)
      return {
        name: direct.name.startsWith("operator") ? (direct.scope.at(-1) ?? name) : direct.name,
        at: readers.get(direct),
      };
    for (const closure of [launch.kernel, ...launch.args].flatMap(options)) {
      if (closure.kind !== "closure") continue;
      let at = device.use(
        closure.lambda.body,
        symbol.fact,
        closure.scope.activation.setting.context,
        closure.lambda.params,
      );
      walk(closure.lambda.body, (part) => {
        if (part.kind === "name") at ??= [...readers].find(([fn]) => fn.name === part.name)?.[1];
      });
      if (at) return { name: "", at };
    }
    return undefined;
  }

  /** Some kernel that reads a symbol, wherever it is launched. */
  anyReader({ fact, module }: DeviceSymbol): Reader | undefined {
    if (module) return paths(module).some(({ root }) => isStatic(root)) ? { name: "the module's kernels" } : undefined;
    const readers = fact ? [...this.program.shared(Device).usesOf(fact).readers] : [];
    const launched = readers.find(([fn]) => isKernel(fn)) ?? readers.find(([fn]) => fn.name === "operator()");
    return launched && { name: launched[0].name, at: launched[1] };
  }

  isChangedByUse({ fact, name }: DeviceSymbol): boolean {
    const { names, sources } = this.program;
    const declared = fact
      ? [fact]
      : sources
          .filesDefining("variable", name)
          .flatMap((file) => names.inFile("variable", name, file))
          .filter(isDeviceSymbol);
    return declared.some((symbol) => this.program.shared(Device).usesOf(symbol).written);
  }

  private byName(name: string, node: NodeOf<"copy">): DeviceSymbol | undefined {
    const fact = this.program.names.variable(name, [], node.frame.fn);
    return isDeviceSymbol(fact) ? { key: globalKey(fact), name, fact, declared: fact.nameAt } : undefined;
  }

  /** A module that one call or one object loads for itself has symbols of its own. */
  private isPrivate({ module }: DeviceSymbol, flow: Flow): boolean {
    if (!module) return false;
    const roots = paths(module).map(({ root }) => root);
    if (roots.some((root) => isStatic(root) || root.kind === "result")) return roots.some(isThreadLocal);
    const origins = this.program.shared(Stores).origins(flow, module);
    return (
      origins.length > 0 &&
      origins.every(
        ({ node }) => node.effect.kind === "create" && !paths(node.effect.target).some(({ root }) => isStatic(root)),
      )
    );
  }

  /** A handle counts as from the module unless it is known to come from another. */
  private fromModule(kernel: Value, module: Value, flow: Flow): boolean {
    const isModule = ({ type }: Value): boolean => MODULE_TYPE.test(type?.type.name ?? "");
    if (mayBe(kernel, module)) return true;
    if (
      isModule(kernel) ||
      nodesOf(flow, "create").some(({ effect }) => effect.what === "module" && mayBe(effect.target, kernel))
    )
      return false;
    const [handle, owner] = [paths(kernel)[0], paths(module)[0]];
    // An object that holds the module holds its kernels too, so a handle that comes from elsewhere is another's.
    if (owner?.steps[0])
      return (
        dependsOn(kernel, pathOf(owner.root)) ||
        (handle?.steps.length === 0 && handle.root.kind !== "result" && handle.root.kind !== "local")
      );
    return true;
  }

  /** A function's flow, and those of its callers for as long as the symbol is a parameter or its address a result. */
  private climb(fn: FunctionFact): Flow[] {
    return callersWhile(this.program, fn, (flow) => this.passesOn(flow)).map(this.flows.of);
  }

  private passesOn(flow: Flow): boolean {
    const fromCaller = (value: Value): boolean =>
      paths(value).some(
        ({ root }) =>
          root.kind === "param" || (root.kind === "symbol" && !root.args?.some(({ kind }) => kind === "constant")),
      );
    const generic = nodesOf(flow, "copy").some(
      ({ effect }) =>
        (effect.symbolOffset !== undefined || paths(effect.target)[0]?.root.kind === "symbol") &&
        fromCaller(effect.target),
    );
    const handsOut =
      directSymbol(flow.returns) !== undefined ||
      fromCaller(flow.returns) ||
      paths(flow.returns).some(({ root }) => root.kind === "symbol") ||
      nodesOf(flow, "assign").some(
        ({ effect }) =>
          effect.target.root.kind === "param" &&
          paths(effect.value).some(({ root }) => root.kind === "symbol" || isDeviceSymbol(root.fact)),
      );
    return generic || handsOut;
  }

  private keptIn(flow: Flow): (readonly [Store, DeviceSymbol])[] {
    return nodesOf(flow, "assign").flatMap(({ effect, call, stmt }) => {
      const [store, symbol] = [storeOf(effect.target), directSymbol(effect.value)];
      return store && symbol && (call ?? stmt) && effect.target.root.kind !== "local" ? [[store, symbol] as const] : [];
    });
  }

  private findWriters(seed: FunctionFact): FunctionFact[] {
    const flows = this.climb(seed);
    const users = flows
      .flatMap((flow) => this.keptIn(flow))
      .flatMap(([store]) => [...this.program.shared(Stores).flowsUsing(store, this.program.reach.gpu)]);
    return [...new Set([...flows, ...users])].filter((flow) => this.writesIn({ flow }).length > 0).map(({ fn }) => fn);
  }
}

/** The constant texts and images that the call which gave a module was handed. A variable may hold any module. */
function sourcesOf(module: Value, write: Node): string[] {
  const own = paths(module).every(({ root }) => root.kind === "result") ? pathsIn(module) : [];
  // Where that call was followed, the module is made of its locals.
  const around = chainOf(write).map(({ frame }) => frame);
  const makers = own.flatMap(({ root: { frame } }) => (frame ? chainOf({ frame, at: write.at }) : []));
  const inputs = [
    ...own,
    ...makers.flatMap(({ frame }) => (around.includes(frame) ? [] : frame.args.flatMap(pathsIn))),
  ];
  const isImage = ({ kind, fact }: Root): boolean => kind === "global" && (fact?.type.constant ?? true);
  return inputs.some(({ root }) => root.kind === "param" && root.variable?.type.name === "string")
    ? []
    : inputs.filter(({ root }) => isImage(root)).map(({ key }) => key);
}

function directSymbol(value: Value): DeviceSymbol | undefined {
  for (const { root } of paths(value)) {
    if (isDeviceSymbol(root.fact))
      return { key: root.key, name: root.name, fact: root.fact, declared: root.fact.nameAt };
    const [module, name] = root.kind === "symbol" ? (root.args ?? []) : [];
    const known = name && !paths(name).some((path) => path.root.kind === "param");
    if (module && known) return { key: `<module symbol ${root.name}>`, name: root.name, module };
  }
  return undefined;
}
