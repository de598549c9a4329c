import { HANDLE_TYPE } from "../apis/gpu";
import { ARITHMETIC_TYPE } from "../apis/host";
import type { Expr, Type } from "../facts/code";
import type { Memory } from "../facts/memory";
import type { Declared, FunctionFact, VariableFact } from "../facts/outline";
import type { Sources } from "../facts/sources";
import { walk } from "../facts/walk";
import type { Names, Place } from "./names";
import { contextOf, type Types } from "./types";

/** A type from outside the workspace shows only by its name that it is a function's. */
const CALLABLE_TYPE = /fn|func|call|cb|proc|handler|hook|routine/i;

/** Function tables: which functions are stored in a field or a global, wherever that happens. */
export class Slots {
  /** The functions that are stored in fields or globals of this name. */
  readonly targets: (name: string) => readonly FunctionFact[];
  /** The same for one field or global, counting tables that are filled by position. */
  readonly targetsOf: (variable: VariableFact) => readonly FunctionFact[];
  /** The globals and fields that a function's file stores it in. */
  readonly holding: (fn: FunctionFact) => readonly VariableFact[];

  constructor(
    private readonly sources: Sources,
    private readonly names: Names,
    private readonly types: Types,
    memory: Memory,
  ) {
    this.targets = memory.remember((name: string) => [
      ...new Set(sources.filesStoringTo(name).flatMap((file) => this.storedIn(file, name))),
    ]);
    this.holding = memory.remember((fn: FunctionFact) => this.findHolders(fn));
    this.targetsOf = memory.remember((variable: VariableFact) => [
      ...new Set([
        ...this.functionsIn(sources.initialiser(variable), variable),
        ...this.positional(variable),
        ...this.targets(variable.name),
      ]),
    ]);
  }

  /** False for a number, a handle, an object and a pointer to one. A function pointer has the type that it returns. */
  mayHoldFunction(type: Type, declaration: Declared): boolean {
    const { name, indirect, classes, args, open } = this.types.resolve({ type, context: contextOf(declaration) });
    if (args.length > 0 && classes.length === 0) return /function|array|vector|map|fn|func|callback/i.test(name);
    if (!indirect)
      return (
        classes.length === 0 &&
        (open || (CALLABLE_TYPE.test(name) && !ARITHMETIC_TYPE.test(name) && !HANDLE_TYPE.test(name)))
      );
    const written = name === type.name && type.pointers > 0 && !declaration.at.macro;
    return !written || type.callable === true || CALLABLE_TYPE.test(name);
  }

  private findHolders(fn: FunctionFact): VariableFact[] {
    return this.tables(fn.file, fn.name).flatMap((table) => {
      const init = this.sources.initialiser(table);
      if (!this.functionsIn(init, table).includes(fn)) return [];
      const fields = this.names
        .lookup("class", table.type.name, table.type.scope, table)
        .flatMap((fact) => fact.fields);
      const holders = fields.filter((field) => this.targetsOf(field).includes(fn));
      return holders.length > 0 ? holders : [table];
    });
  }

  /** The functions that an expression names without calling them. */
  functionsIn(expr: Expr | undefined, place: Place): FunctionFact[] {
    switch (expr?.kind) {
      case "name":
        return this.names.lookup("function", expr.name, expr.scope, place, (fact) => fact.bodyAt !== undefined);
      case "list":
        return expr.items.flatMap(({ value }) => this.functionsIn(value, place));
      case "unary":
      case "cast":
        return this.functionsIn(expr.operand, place);
      case "choice":
        return [...this.functionsIn(expr.then, place), ...this.functionsIn(expr.otherwise, place)];
      default:
        return [];
    }
  }

  private tables(file: string, word: string): VariableFact[] {
    const text = this.sources.text(file) ?? "";
    return this.sources
      .outline(file)
      .variables.filter(({ initAt }) => initAt && text.slice(initAt.start, initAt.end).includes(word));
  }

  private storedIn(file: string, name: string): FunctionFact[] {
    const found: FunctionFact[] = [];
    const collect = (code: Parameters<typeof walk>[0], place: Place, fn?: FunctionFact): void => {
      const store = (value: Expr): void => {
        const position =
          value.kind === "name" ? (fn?.params.findIndex((param) => param.name === value.name) ?? -1) : -1;
        found.push(...(fn && position >= 0 ? this.passedTo(fn, position) : this.functionsIn(value, place)));
      };
      walk(code, (part) => {
        if (part.kind === "list") for (const item of part.items) if (item.field === name) store(item.value);
        if (part.kind !== "assign") return;
        const target = part.target.kind === "index" ? part.target.object : part.target;
        if ((target.kind === "member" || target.kind === "name") && target.name === name) store(part.value);
      });
    };
    for (const table of this.tables(file, name)) collect(this.sources.initialiser(table), table);
    for (const fn of this.sources.functionsUsing(file, name))
      if (this.mayStoreFunction(fn, name)) collect(this.sources.body(fn).block, fn, fn);
    return found;
  }

  /** It assigns to a name a value that names a function, or a parameter that may hold one. */
  private mayStoreFunction(fn: FunctionFact, target: string): boolean {
    return [...(this.sources.stores(fn).get(target) ?? [])].some((word) => {
      const param = fn.params.find(({ name }) => name === word);
      return param ? this.mayHoldFunction(param.type, fn) : this.sources.filesDefining("function", word).length > 0;
    });
  }

  /** The functions that callers hand to a setter. */
  private passedTo(setter: FunctionFact, position: number): FunctionFact[] {
    const found: FunctionFact[] = [];
    const type = setter.params[position]?.type;
    if (!type || !this.mayHoldFunction(type, setter)) return found;
    const callers = this.sources
      .filesMentioning(setter.name)
      .filter((file) => !setter.owner || this.sources.visibleFrom(file).has(setter.file))
      .flatMap((file) => this.sources.functionsUsing(file, setter.name));
    for (const caller of callers) {
      walk(this.sources.body(caller).block, (code) => {
        if (code.kind === "call" && "name" in code.callee && code.callee.name === setter.name)
          found.push(...this.functionsIn(code.args[position], caller));
      });
    }
    return found;
  }

  private positional(field: VariableFact): FunctionFact[] {
    const { owner } = field;
    if (!owner) return [];
    const position = owner.fields.indexOf(field);
    const pick = (init: Expr | undefined, table: VariableFact): FunctionFact[] => {
      if (init?.kind !== "list") return [];
      if (table.type.array && init.items[0]?.value.kind === "list")
        return init.items.flatMap(({ value }) => pick(value, table));
      const item = init.items[position];
      return item?.field === undefined ? this.functionsIn(item?.value, table) : [];
    };
    return this.names
      .declaring(owner.name)
      .flatMap((file) => this.sources.outline(file).variables)
      .filter((table) => table.initAt && table.type.name === owner.name)
      .flatMap((table) => pick(this.sources.initialiser(table), table));
  }
}
