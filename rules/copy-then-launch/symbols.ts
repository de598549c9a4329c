/** Finds the writes to device symbols in a flow, and the launches that read them. */
import { MODULE_TYPE } from "../../analysis/apis/gpu";
import type { FunctionFact, VariableFact } from "../../analysis/facts/outline";
import type { Span } from "../../analysis/facts/span";
import { walk } from "../../analysis/facts/walk";
import { mayBe } from "../../analysis/flow/alias";
import type { Launch } from "../../analysis/flow/effects";
import { Flows } from "../../analysis/flow/flows";
import { nodesOf, type Flow, type NodeOf } from "../../analysis/flow/graph";
import { functorsOf, kernelsOf } from "../../analysis/flow/kernels";
import { globalKey } from "../../analysis/flow/places";
import { isIn, storeOf, Stores, type Store } from "../../analysis/flow/stores";
import { describe, isStatic, isThreadLocal, options, paths, type Value } from "../../analysis/flow/values";
import { isKernel } from "../../analysis/program/calls";
import { Device, isDeviceSymbol } from "../../analysis/program/device";
import type { Program } from "../../analysis/program/program";

export interface DeviceSymbol {
  /** The same in every flow. */
  readonly key: string;
  readonly name: string;
  /** The declaration, for a symbol that is compiled with the program. */
  readonly fact?: VariableFact;
  /** The module, for a symbol that is looked up at run time. */
  readonly module?: Value;
}

export interface Write {
  readonly symbol: DeviceSymbol;
  readonly node: NodeOf<"copy">;
}

export interface Reader {
  readonly name: string;
  /** Where device code reads the symbol. */
  readonly at?: Span;
}

/** How many wrappers may stand between the API call and the function that names the symbol. */
const DEEPEST_WRAPPER = 4;

export class Symbols {
  /** The innermost functions that write a known symbol by way of this one's API calls. */
  readonly writersFrom: (seed: FunctionFact) => readonly FunctionFact[];
  /** The fields and globals in which the address of a symbol is kept. */
  private readonly addresses: (none: undefined) => readonly (readonly [Store, DeviceSymbol])[];
  private readonly flows: Flows;

  constructor(private readonly program: Program) {
    this.flows = program.shared(Flows);
    this.writersFrom = program.memory.remember((seed: FunctionFact) => this.findWriters(seed));
    this.addresses = program.memory.remember(() => {
      const getters = program.apis.names((row) => row.does === "symbol-address").flatMap(program.calls.using);
      return [...new Set(getters)].flatMap((fn) => this.climb(fn)).flatMap((flow) => this.keptIn(flow));
    });
  }

  writesIn(flow: Flow): Write[] {
    return nodesOf(flow, "copy").flatMap((node) => {
      const { target, symbolOffset } = node.effect;
      const named = symbolOffset && target.kind === "constant" ? this.byName(String(target.value), node) : undefined;
      const symbol = named ?? this.symbolOf(target);
      return symbol && !this.isPrivate(symbol, flow) ? [{ symbol, node }] : [];
    });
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

  isWrittenByKernels({ fact, name }: DeviceSymbol): boolean {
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
    return isDeviceSymbol(fact) ? { key: globalKey(fact), name, fact } : undefined;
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
        kernel.key.includes(owner.root.key) ||
        (handle?.steps.length === 0 && handle.root.kind !== "result" && handle.root.kind !== "local")
      );
    return true;
  }

  /** A function's flow, and those of its callers for as long as the symbol is a parameter or its address a result. */
  private climb(fn: FunctionFact, depth = 0, seen = new Set([fn])): Flow[] {
    const flow = this.flows.of(fn);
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
    if (depth >= DEEPEST_WRAPPER || !(generic || handsOut)) return [flow];
    const callers = this.program.calls.callers(fn).filter((caller) => !seen.has(caller));
    for (const caller of callers) seen.add(caller);
    return [flow, ...callers.flatMap((caller) => this.climb(caller, depth + 1, seen))];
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
    return [...new Set([...flows, ...users])].filter((flow) => this.writesIn(flow).length > 0).map(({ fn }) => fn);
  }
}

function directSymbol(value: Value): DeviceSymbol | undefined {
  for (const { root } of paths(value)) {
    if (isDeviceSymbol(root.fact)) return { key: root.key, name: root.name, fact: root.fact };
    const [module, name] = root.kind === "symbol" ? (root.args ?? []) : [];
    const known = name && !paths(name).some((path) => path.root.kind === "param");
    if (module && known) return { key: `<module symbol ${root.name}>`, name: root.name, module };
  }
  return undefined;
}
