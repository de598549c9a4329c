/** Which statics have to become one along with a guard, and when merging its copies would do harm. */
import type { FunctionFact } from "../../analysis/facts/outline";
import type { Program } from "../../analysis/program/program";
import { spelling } from "../fixing/style";
import { guardedBy, type Hazard, isGuardType } from "./hazard";
import { holds, type Region, Regions } from "./regions";
import { isFunction, type Static, Statics } from "./statics";
import { calleeName, partsOf, type Step } from "./steps";

/** The guard first; `undefined` if one definition would change what the program means. */
export function movingGroup(program: Program, hazard: Hazard): Static[] | undefined {
  const statics = program.shared(Statics);
  const regions = program.shared(Regions);
  const [first] = hazard.instances;
  const group = new Map([[first.variable, first]]);
  const staticsAt = (step: Step, fn: FunctionFact): Static[] =>
    partsOf(step.expr).flatMap((part) => (part.kind === "name" ? statics.named(part, fn) : []));
  const add = (item: Static): void => {
    const copied = hazard.copying.multiplies({ state: item, via: [], through: [], arms: [] }, []);
    if (copied && !item.variable.type.constant && !group.has(item.variable)) group.set(item.variable, item);
  };

  for (const member of group.values()) {
    for (const fn of regions.users(member)) {
      const { list } = statics.steps(fn);
      // Other `#if` arms declare it too.
      for (const { local } of isFunction(member.home) && fn === member.home ? list : []) {
        const related =
          local?.name === member.variable.name ||
          (local && spelling(local.at).start === spelling(member.variable.at).start);
        if (related && local.specifiers.includes("static")) add({ variable: local, home: fn });
      }
      for (const step of list.filter((other) =>
        staticsAt(other, fn).some(({ variable }) => variable === member.variable),
      )) {
        const around = regions
          .of(fn)
          .filter((region) => holds(region, step) && region.guard?.variable !== member.variable);
        const isLock = isGuardType(program, member);
        const setsUp =
          isLock &&
          partsOf(step.expr).some(
            (part) => part.kind === "assign" || (part.kind === "call" && /init|destroy|delete/i.test(calleeName(part))),
          );
        // Each copy would set the one lock up again.
        if (setsUp && !around.some(({ kind }) => kind === "once")) return undefined;
        if (setsUp || (!isLock && member !== first)) for (const { guard } of around) if (guard) add(guard);
        if (isLock)
          for (const test of step.tests)
            staticsAt(test, fn)
              .filter((item) => steersLock(step, test, item))
              .forEach(add);
      }
    }
  }

  const members = [...group.values()];
  const harms = members.some((member) =>
    [...guardedBy(program, [member])].some(([region, { touches, calls }]) => {
      if (region.kind === "lock")
        return !member.variable.type.name.includes("recursive") && [...calls].some((fn) => takes(program, fn, hazard));
      // With one flag, only the first copy would do the work that each needs for itself.
      const own = touches.some(
        (touch) =>
          touch.access !== "read" &&
          hazard.copying.multiplies(touch, touches) &&
          !(touch.state && group.has(touch.state.variable)),
      );
      return own || dependsOnCopy(program, region, hazard);
    }),
  );
  const { file } = spelling(first.variable.at);
  return harms || members.some(({ variable }) => spelling(variable.at).file !== file) ? undefined : members;
}

/** A counter that decides whether a lock is released is part of that lock. */
function steersLock(step: Step, test: Step, { variable }: Static): boolean {
  return test.end === step.index + 1 && variable.type.pointers === 0;
}

/** One copy calls another while it holds the lock, which a single lock would turn into a deadlock. */
function takes(program: Program, fn: FunctionFact, { instances }: Hazard): boolean {
  // A function that returns a guard is how the region takes the lock.
  const regions =
    program.apis.isGuard(fn.returns.name) || fn.returns.name === "auto" ? [] : program.shared(Regions).of(fn);
  return regions.some(({ guard }) => instances.some(({ variable }) => variable === guard?.variable));
}

/** The once-only code is not the same in every copy: it uses a template's or a macro's parameter. */
function dependsOnCopy(
  program: Program,
  { fn, start, end }: Region,
  { instances: [{ variable }], reason }: Hazard,
): boolean {
  const { sources, types } = program;
  const macro = variable.at.macro;
  const params = [
    ...[...(fn.template ?? []), ...(types.ownerOf(fn)?.template ?? [])].map(({ name }) => name),
    ...((macro && sources.directives(macro.file).macros.find(({ name }) => name === macro.name)?.params) ?? []),
    ...(reason.macros ?? []),
  ];
  const steps = program.shared(Statics).steps(fn).list.slice(start.index, end);
  const words = steps.flatMap(
    (step) =>
      program
        .spelling(spelling(step.at))
        .replace(/\b\w+\s*##\s*\w+/g, "")
        .match(/\w+/g) ?? [],
  );
  return words.some((word) => params.includes(word));
}
