/** Keeps a new statement out of the builds that lack the code it is there for. */
import { chainOf, type Site } from "../../analysis/flow/graph";
import type { Program } from "../../analysis/program/program";
import type { Edit } from "../rule";
import { insertAt, nesting, type Spot } from "./spots";
import { lineStop } from "./style";

/** The `#if` and `#else` lines of the spot's file that a site stands under and the spot does not. */
export function directivesAbove(program: Program, site: Site, spot: Spot): string[] {
  const { file } = spot.stmt.at;
  const text = program.sources.text(file) ?? "";
  const chain = chainOf(site);
  const below = chain.slice(
    Math.max(
      0,
      chain.findIndex(({ frame }) => frame === spot.frame),
    ),
  );
  const arms = below
    .filter(({ frame }) => frame.fn.file === file)
    .flatMap(({ frame, stmt }) =>
      nesting(program, frame.fn, stmt).flatMap((code, depth, around) => {
        if (code.kind !== "if" || text.charAt(code.at.start) !== "#") return [];
        const arm = around[depth + 1];
        if (arm && spot.around.includes(arm)) return [];
        const line = text.slice(code.at.start, lineStop(text, code.at.start)).replace(/^#\s*elif/, "#if");
        return [arm === code.then ? line : `${line}\n#else`];
      }),
    );
  return [...new Set(arms)].flatMap((arm) => arm.split("\n"));
}

/** Puts statements at a spot, under its directives; `undefined` where those cannot have lines of their own. */
export function insertUnder(program: Program, spot: Spot, statements: readonly string[]): Edit[] | undefined {
  const { directives = [] } = spot;
  if (directives.length === 0) return insertAt(program, spot, statements);
  if (directives.some((line) => line.endsWith("\\"))) return undefined;
  const ends = directives.filter((line) => line !== "#else").map(() => "#endif");
  const edits = insertAt(program, spot, [...directives, ...statements, ...ends]);
  const ownLines = edits.every(({ text }) => !text.includes("#endif") || /[\r\n][ \t]*#endif/.test(text));
  return ownLines ? edits.map((edit) => ({ ...edit, text: edit.text.replace(/^[ \t]+#/gm, "#") })) : undefined;
}
