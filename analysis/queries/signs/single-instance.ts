/** Classes of which a project allows only one object at a time. */
import { CONTAINER_TYPE } from "../../apis/host";
import type { Expr } from "../../facts/code";
import type { ClassFact, FunctionFact, VariableFact } from "../../facts/outline";
import { children, declared, hasPart, walk, type Code } from "../../facts/walk";
import { MAX_SIGN_FUNCTIONS } from "../../limits";
import { named } from "../../program/names";
import type { Program } from "../../program/program";
import { contextOf, refOf } from "../../program/types";
import type { Sign } from "../invitation";
import { chainsTo } from "../routes";
import { calleeOf, rootOf } from "./code";

/** The object that a function works on cannot be made twice, or is a part of one that cannot. */
export function singleInstance(program: Program, fn: FunctionFact): Sign | undefined {
  const { entries, products, types } = program;
  const isPart = (caller: FunctionFact, callee: FunctionFact): boolean => {
    const [whole, part] = [objectOf(program, caller), objectOf(program, callee)];
    if (!part) return true;
    // Its own methods and bases are no other object.
    if (whole && types.derivesFrom(whole, part)) return true;
    return (
      whole !== undefined &&
      entries.entry(callee)?.kind !== "marked" &&
      !products.installsHeaders(callee.file) &&
      !holdsMany(program, whole, part)
    );
  };
  const asked = new Set<ClassFact>();
  for (const [caller] of chainsTo(program, fn, isPart)) {
    const owner = objectOf(program, caller);
    if (!owner || asked.has(owner)) continue;
    asked.add(owner);
    for (const fact of [owner, ...partsOf(program, owner)]) {
      const at = refusal(program, fact, caller.file);
      if (at) return { at, reason: `the project allows only one \`${fact.name}\` at a time` };
    }
  }
  return undefined;
}

/** The objects that an object owns, so that there can be no more of it than of them. */
function partsOf({ types }: Program, whole: ClassFact): ClassFact[] {
  return types
    .lineage(whole)
    .flatMap(({ fields }) => fields)
    .filter(({ type, specifiers }) => type.pointers === 0 && !type.reference && !specifiers.includes("static"))
    .flatMap((field) =>
      types.resolve(types.element(refOf(field.type, contextOf(field)))).classes.map(({ fact }) => fact),
    );
}

/** A method's class, or the structure that a C function takes first or returns. */
function objectOf({ types }: Program, fn: FunctionFact): ClassFact | undefined {
  const handle = [fn.returns, fn.params[0]?.type].flatMap((type) => {
    const resolved = type && types.resolve(refOf(type, contextOf(fn)));
    return resolved?.indirect ? resolved.classes : [];
  });
  return types.ownerOf(fn) ?? handle[0]?.fact;
}

/** Whether a class has several fields, or a container, of another class or its bases. */
function holdsMany({ types }: Program, whole: ClassFact, part: ClassFact): boolean {
  const kin = new Set(types.lineage(part).map(({ name }) => name));
  const mentions = (type: VariableFact["type"]): boolean => kin.has(type.name) || type.args.some(mentions);
  const fields = types.lineage(whole).flatMap(({ fields }) => fields.filter(({ type }) => mentions(type)));
  return (
    fields.filter(({ type }) => type.name === part.name).length > 1 ||
    fields.some(({ type }) => type.array || type.pointers > 1 || CONTAINER_TYPE.test(type.name))
  );
}

/** Where a constructor of a class or of a base, a function that returns one, or something that they call refuses. */
function refusal(program: Program, owner: ClassFact, file: string): Sign["at"] {
  const { types, calls, sources } = program;
  const constructors = types
    .lineage(owner)
    .flatMap((fact) => named(fact.methods, fact.name).flatMap((method) => calls.definitions(method, fact)));
  const open = named(owner.methods, owner.name).some(({ access }) => access === "public");
  const functions = open ? [] : [...sources.outline(file).functions, ...owner.methods];
  const factories = functions.filter(
    (fn) => fn.bodyAt && types.resolve(types.element(refOf(fn.returns, contextOf(fn)))).name === owner.name,
  );
  const sole =
    constructors.length > 0 && factories.length > 0 && factories.every((fn) => keepsInstance(program, fn, owner));
  if (sole) return factories[0]?.nameAt;
  const makers = [...constructors, ...factories];
  const helpers = makers.flatMap(calls.sureCallees);
  for (const fn of new Set(
    [...makers, ...helpers, ...helpers.flatMap(calls.sureCallees)].slice(0, MAX_SIGN_FUNCTIONS),
  )) {
    const at = refusalIn(program, fn, factories.includes(fn));
    if (at) return at;
  }
  return undefined;
}

function keepsInstance({ sources }: Program, fn: FunctionFact, owner: ClassFact): boolean {
  return hasPart(sources.body(fn).block, (code) =>
    declared(code).some(
      ({ type, specifiers }) => type.name === owner.name && !type.array && specifiers.includes("static"),
    ),
  );
}

/** A test of static state that ends in a throw, an exit or a null result, where the function also sets that state. */
function refusalIn({ sources, apis, names, types }: Program, fn: FunctionFact, returnsNull: boolean): Sign["at"] {
  const { all } = sources.words(fn);
  const stops = (name: string): boolean => apis.row(name, ["std"])?.does === "stop";
  if (!returnsNull && ![...all].some((word) => word === "throw" || word === "assert" || stops(word))) return undefined;
  const { block, params } = sources.body(fn);
  const owner = types.ownerOf(fn);
  const locals = [...params];
  const changed = new Set<string>();
  const tests: Expr[] = [];
  const refuses = (code: Code): boolean =>
    code.kind === "throw" ||
    stops(calleeOf(code)) ||
    (returnsNull && code.kind === "return" && code.value?.kind === "literal");
  walk(block, (code) => {
    locals.push(...declared(code));
    if (code.kind === "if" && leadsTo(code.then, refuses) && !isAbsence(code.test)) tests.push(code.test);
    if (code.kind === "if" && leadsTo(code.otherwise, refuses) && isAbsence(code.test)) tests.push(code.test);
    if (code.kind === "call" && calleeOf(code) === "assert") tests.push(...code.args);
    changed.add(changedBy(code));
  });
  const isStatic = (name: string): boolean => {
    const variable = locals.find((local) => local.name === name) ?? (owner && named(owner.fields, name)[0]);
    const specifiers = (variable ?? names.variable(name, [], fn))?.specifiers;
    return (
      specifiers !== undefined && !specifiers.includes("thread_local") && (!variable || specifiers.includes("static"))
    );
  };
  const limitsToOne = (test: Expr): boolean =>
    !hasPart(test, (code) => code.kind === "literal" && Number(code.value) > 1) &&
    hasPart(test, (code) => code.kind === "name" && changed.has(code.name) && isStatic(code.name)) &&
    !hasPart(test, (code) => code.kind === "binary" && /^[<>]/.test(code.op) && code.right.kind !== "literal");
  return tests.find(limitsToOne)?.at;
}

/** `if (!pool) throw` asks for set-up to have happened, and refuses no second. */
function isAbsence(test: Expr): boolean {
  if (test.kind === "unary") return test.op === "!" && test.operand.kind === "name";
  return test.kind === "binary" && test.op === "==" && test.right.kind === "literal" && test.right.value === 0;
}

function changedBy(code: Code): string {
  if (code.kind === "assign") return code.target.kind === "name" ? code.target.name : "";
  if (code.kind === "unary") return code.op === "++" ? rootOf(code.operand) : "";
  const updates =
    code.kind === "call" &&
    code.callee.kind === "member" &&
    /^(exchange|compare_exchange_\w+|fetch_add|test_and_set|store|reset)$/.test(code.callee.name);
  return updates ? rootOf(code.callee) : "";
}

/** Whether a statement does something on every path, rather than under a further test. */
function leadsTo(code: Code | undefined, test: (code: Code) => boolean): boolean {
  return (
    code !== undefined && code.kind !== "if" && (test(code) || children(code).some((child) => leadsTo(child, test)))
  );
}
