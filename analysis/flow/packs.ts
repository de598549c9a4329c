/** Parameter packs, which stand for several arguments. */
import type { Expr } from "../facts/code";
import { partsOf } from "../facts/walk";
import { argumentOf, type Argument } from "./declarations";
import { evaluate } from "./expressions";
import type { Lowering } from "./lowering";
import { UNKNOWN } from "./values";

/** What one written argument comes to. A pattern such as `std::forward<T>(args)...` is evaluated for each element. */
export function spread(lowering: Lowering, expr: Expr): Argument[] {
  if (!expr.repeats) return [argumentOf(lowering, expr)];
  const { graph, scope } = lowering;
  const packs = partsOf(expr).flatMap((part) => {
    const own = part.kind === "name" ? scope.find(part.name)?.own : undefined;
    const all = own && graph.load(own);
    return own && all?.kind === "computed" && all.pack ? [{ own, all }] : [];
  });
  const args = packs[0]?.all.operands.map((_, index) => {
    for (const { own, all } of packs) graph.bind(own, all.operands[index] ?? UNKNOWN);
    const value = evaluate(lowering, expr);
    // The elements have no variables of their own, so `&args` must be read while it holds this one.
    return {
      value:
        value.kind === "address" && packs.some(({ own }) => own.key === value.target.key)
          ? lowering.plain(value)
          : value,
    };
  });
  for (const { own, all } of packs) graph.bind(own, all);
  return args ?? [argumentOf(lowering, expr)];
}
