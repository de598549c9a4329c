import type { Expr } from "../facts/code";
import type { Memory } from "../facts/memory";
import type { FunctionFact, VariableFact } from "../facts/outline";
import type { Sources } from "../facts/sources";
import { walk } from "../facts/walk";
import type { Names, Place } from "./names";

/** Function tables: which functions are stored in a field or a global, wherever that happens. */
export class Slots {
  /** The functions that are stored in fields or globals of this name. */
  readonly targets: (name: string) => readonly FunctionFact[];
  /** The same for one field or global, counting tables that are filled by position. */
  readonly targetsOf: (variable: VariableFact) => readonly FunctionFact[];

  constructor(
    private readonly sources: Sources,
    private readonly names: Names,
    memory: Memory,
  ) {
    this.targets = memory.remember((name: string) => {
      const stored = new RegExp(`\\b${name.replace(/\W/g, "")}\\s*(\\[[^\\]\\n]*\\]\\s*)?=\\s*[&(A-Za-z_]`);
      const files = sources.filesMentioning(name).filter((file) => stored.test(sources.text(file) ?? ""));
      return [...new Set(files.flatMap((file) => this.storedIn(file, name)))];
    });
    this.targetsOf = memory.remember((variable: VariableFact) => [
      ...new Set([
        ...this.functionsIn(sources.initialiser(variable), variable),
        ...this.positional(variable),
        ...this.targets(variable.name),
      ]),
    ]);
  }

  /** The names of the globals and fields that a file stores a function in. */
  holding(fn: FunctionFact, file: string): string[] {
    return this.tables(file, fn.name).flatMap((table) => {
      const init = this.sources.initialiser(table);
      if (!this.functionsIn(init, table).includes(fn)) return [];
      const fields = this.names
        .lookup("class", table.type.name, table.type.scope, table)
        .flatMap((fact) => fact.fields);
      const holders = fields.filter((field) => this.targetsOf(field).includes(fn));
      return (holders.length > 0 ? holders : [table]).map(({ name }) => name);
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
    for (const fn of this.sources.functionsUsing(file, name)) collect(this.sources.body(fn).block, fn, fn);
    return found;
  }

  /** The functions that callers hand to a setter. */
  private passedTo(setter: FunctionFact, position: number): FunctionFact[] {
    const found: FunctionFact[] = [];
    for (const caller of this.sources
      .filesUsing(setter.name)
      .flatMap((file) => this.sources.functionsUsing(file, setter.name))) {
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
    const initialised = new RegExp(
      `\\b${owner.name.replace(/\W/g, "")}\\s+(const\\s+)?\\w+\\s*(\\[\\w*\\]\\s*)?=?\\s*\\{`,
    );
    return this.sources
      .filesMentioning(owner.name)
      .filter((file) => initialised.test(this.sources.text(file) ?? ""))
      .flatMap((file) => this.sources.outline(file).variables)
      .filter((table) => table.type.name === owner.name)
      .flatMap((table) => pick(this.sources.initialiser(table), table));
  }
}
