import { HANDLE_TYPE } from "../apis/gpu";
import { ARITHMETIC_TYPE } from "../apis/host";
import type { Expr, Type } from "../facts/code";
import type { Memory } from "../facts/memory";
import type { Declared, FunctionFact, VariableFact } from "../facts/outline";
import type { Sources } from "../facts/sources";
import type { Range } from "../facts/span";
import { walk } from "../facts/walk";
import type { Names, Place } from "./names";
import { contextOf, type Types } from "./types";

/** How far before an assignment the parameter that it stores is looked for. */
const LONGEST_SETTER = 3000;
/** A name that ends a value or an arm of `?:`, or that the whole value calls. */
const LAST_NAME = /(?<![\w.]|->)([A-Za-z_]\w*)(?=\s*(?:<[^;]*>)?[\s)]*(?:$|[,}]|:(?!:))|(\())/g;

/** `Type name` or `*name` in a list. */
const PARAMETER = /(?:[(,]\s*(?:const\s+)?([\w:]+)(?:<[^;{}]{0,500}?>)?[\s&]+|[(\w]\s*\*\s*)(\w+)\s*(?=[,)=])/g;

function isParameter(name: string, before: string): boolean {
  for (const match of before.matchAll(PARAMETER))
    if (match[2] === name && !ARITHMETIC_TYPE.test(match[1] ?? "")) return true;
  return false;
}

/** Assignments to a name, with the text of the value. */
function storesTo(name: string): RegExp {
  const word = name.replace(/\W/g, "");
  return new RegExp(`\\b${word}\\s*(?:\\[[^\\]\\n]*\\]\\s*)?=\\s*(?=([&(A-Za-z_][^;]{0,200}))`, "g");
}

/** Function tables: which functions are stored in a field or a global, wherever that happens. */
export class Slots {
  /** The functions that are stored in fields or globals of this name. */
  readonly targets: (name: string) => readonly FunctionFact[];
  /** The same for one field or global, counting tables that are filled by position. */
  readonly targetsOf: (variable: VariableFact) => readonly FunctionFact[];

  constructor(
    private readonly sources: Sources,
    private readonly names: Names,
    private readonly types: Types,
    memory: Memory,
  ) {
    this.targets = memory.remember((name: string) => {
      const stores = storesTo(name);
      const found = sources.filesMentioning(name).flatMap((file) => {
        const places = this.placesOf(stores, file, true);
        return places.length > 0 ? this.storedIn(file, name, places) : [];
      });
      return [...new Set(found)];
    });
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
    const { name, indirect, classes, args } = this.types.resolve({ type, context: contextOf(declaration) });
    if (args.length > 0 && classes.length === 0) return /function|array|vector|map|fn|func|callback/i.test(name);
    if (!indirect) return classes.length === 0 && !ARITHMETIC_TYPE.test(name) && !HANDLE_TYPE.test(name);
    const text = this.sources.text(declaration.file)?.slice(declaration.at.start, declaration.at.end) ?? "";
    const written = name === type.name && type.pointers > 0 && !declaration.at.macro;
    return classes.length === 0 || !written || /\(\s*[\w\s:]*\*/.test(text);
  }

  /** The globals and fields that a function's file stores it in. */
  holding(fn: FunctionFact): VariableFact[] {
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

  /** Where a pattern matches with a value that, to judge by its text, may be a function or a parameter that holds one. */
  private placesOf(pattern: RegExp, file: string, parameters: boolean): number[] {
    const { sources } = this;
    const text = sources.text(file) ?? "";
    const mayBeFunction = ({ 1: value = "", index }: RegExpExecArray): boolean =>
      [...value.matchAll(LAST_NAME)].some(([, name = "", call]) => {
        if (sources.filesDefining("macro", name).length > 0 && !/^(NULL|TRUE|FALSE)$/.test(name)) return true;
        if (call) return false;
        if (sources.filesDefining("function", name).length > 0) return true;
        return parameters && isParameter(name, text.slice(Math.max(0, index - LONGEST_SETTER), index));
      });
    return [...text.matchAll(pattern)].filter(mayBeFunction).map(({ index }) => index);
  }

  /** The functions around some places where a word is written, or that use the word if a macro is around one. */
  private functionsAt(file: string, word: string, offsets: readonly number[]): readonly FunctionFact[] {
    if (offsets.length === 0) return [];
    const holds = ({ start, end }: Range): boolean => offsets.some((offset) => start <= offset && offset < end);
    if (this.sources.directives(file).macros.some(({ at }) => holds(at)))
      return this.sources.functionsUsing(file, word);
    return this.sources.outline(file).functions.filter(({ bodyAt }) => bodyAt && holds(bodyAt));
  }

  private tables(file: string, word: string): VariableFact[] {
    const text = this.sources.text(file) ?? "";
    return this.sources
      .outline(file)
      .variables.filter(({ initAt }) => initAt && text.slice(initAt.start, initAt.end).includes(word));
  }

  private storedIn(file: string, name: string, offsets: readonly number[]): FunctionFact[] {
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
    for (const fn of this.functionsAt(file, name, offsets)) collect(this.sources.body(fn).block, fn, fn);
    return found;
  }

  /** The functions that callers hand to a setter. */
  private passedTo(setter: FunctionFact, position: number): FunctionFact[] {
    const found: FunctionFact[] = [];
    const type = setter.params[position]?.type;
    if (!type || !this.mayHoldFunction(type, setter)) return found;
    const called = new RegExp(`\\b${setter.name.replace(/\W/g, "")}\\s*\\((?=([^;]{0,400}))`, "g");
    const callers = this.sources.filesMentioning(setter.name).flatMap((file) => {
      if (setter.owner && !this.sources.visibleFrom(file).has(setter.file)) return [];
      return this.functionsAt(file, setter.name, this.placesOf(called, file, false));
    });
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
    const initialised = new RegExp(
      `\\b${owner.name.replace(/\W/g, "")}\\s+(const\\s+)?\\w+\\s*(\\[\\w*\\]\\s*)?=?\\s*\\{`,
    );
    return this.sources
      .filesMentioning(owner.name)
      .filter((file) => initialised.test(this.sources.code(file)))
      .flatMap((file) => this.sources.outline(file).variables)
      .filter((table) => table.type.name === owner.name)
      .flatMap((table) => pick(this.sources.initialiser(table), table));
  }
}
