/** A new event that lives just as long as some statements need it, and is made once for all turns of their loops. */
import type { Dialect } from "../../analysis/apis/rows";
import { contains } from "../../analysis/facts/span";
import { walk, type Code } from "../../analysis/facts/walk";
import type { Program } from "../../analysis/program/program";
import { gpuCall } from "./calls";
import { demand } from "./demand";
import { offsetOf, spotsAround, type Spot } from "./spots";

export type Line = readonly [Spot, string];

const TYPES = { cuda: "cudaEvent_t", driver: "CUevent", hip: "hipEvent_t", sycl: "" } as const;

/** Whether a declaration can stand among the statements of the block around a spot, and runs once there. */
function canDeclare({ around }: Spot): boolean {
  const threaded = around.findLastIndex(({ kind }) => kind === "omp" || kind === "lambda");
  // Each thread needs an event of its own, so the loop that a directive shares out is not left.
  const own = around.slice(threaded < 0 ? 0 : threaded + 2);
  return (
    around.at(-1)?.kind === "block" && around.at(-2)?.kind !== "switch" && !own.some(({ kind }) => kind === "loop")
  );
}

/** The lines that use an event, with those that make it and destroy it. */
export function withEvent(program: Program, dialect: Dialect, event: string, uses: readonly Line[]): Line[] {
  const spots = uses.map(([spot]) => spot).sort((a, b) => offsetOf(a) - offsetOf(b));
  const [first, last] = [spots[0], spots.at(-1)];
  demand(first && last && spots.every(({ frame }) => frame === first.frame), "one function uses the event");
  const outwards = ({ frame, stmt }: Spot, side: Spot["side"]): Spot[] =>
    spotsAround(program, { frame, stmt, at: stmt.at }, side);
  const start = outwards(first, "before").find(
    (spot) => canDeclare(spot) && last.around.some((code) => code === spot.around.at(-1)),
  );
  const block = start?.around.at(-1);
  const end = outwards(last, "after").find(({ around }) => around.at(-1) === block);
  demand(start && end && block?.kind === "block", "a block holds every use");
  const [from, to] = [start.stmt === first.stmt ? first : start, end.stmt === last.stmt ? last : end];
  const previous = block.body[block.body.indexOf(from.stmt) - 1];
  demand(from.side === "after" || previous?.kind !== "label", "no label stands before the declaration");
  const call = (spot: Spot, does: "create-event" | "destroy-event"): Line => {
    const text = gpuCall(program, spot, dialect, { does, event });
    demand(text, "the call can be written here");
    return [spot, text];
  };
  const exits = exitsBetween(program, from, to).map((spot) => call(spot, "destroy-event"));
  return [
    [from, `${TYPES[dialect]} ${event};`],
    call(from, "create-event"),
    ...uses,
    ...exits,
    call(to, "destroy-event"),
  ];
}

/** The jumps out of the code between two spots of one block. Those that an error check hides are left alone. */
export function exitsBetween(program: Program, from: Spot, to: Spot): Spot[] {
  const between = { file: from.stmt.at.file, start: offsetOf(from), end: offsetOf(to) };
  const inside: Code[] = [];
  walk(from.around.at(-1), (code) => !code.at.macro && contains(between, code.at) && inside.push(code));
  demand(!inside.some(({ kind }) => kind === "label"), "nothing jumps in");
  const isHeld = (jump: Code, kinds: RegExp): boolean =>
    inside.some(({ kind, at }) => kinds.test(kind) && contains(at, jump.at));
  return inside.flatMap((code) => {
    const holders = { return: /lambda/, goto: /lambda/, throw: /lambda|try/, break: /loop|switch/, continue: /loop/ };
    if (
      code.kind !== "return" &&
      code.kind !== "goto" &&
      code.kind !== "throw" &&
      code.kind !== "break" &&
      code.kind !== "continue"
    )
      return [];
    if (isHeld(code, holders[code.kind])) return [];
    const [spot] = spotsAround(program, { frame: from.frame, stmt: code, at: code.at }, "before");
    demand(spot?.stmt === code, "a statement can stand before the jump");
    return [spot];
  });
}
