/** Judges each wait for an event from its own function, and from its callers while something is in doubt. */
import { EVENT_CLASSES } from "../../apis/classes";
import type { FunctionFact } from "../../facts/outline";
import { inContexts } from "../../flow/contexts";
import { exclusive } from "../../flow/branches";
import { Flows } from "../../flow/flows";
import { chainOf, type Node, type NodeOf } from "../../flow/graph";
import { lastField, paths } from "../../flow/values";
import { MAX_CALLER_LEVELS, MAX_KEPT_EVENT_DEPTH } from "../../limits";
import type { Program } from "../../program/program";
import { same } from "../same";
import { Scene } from "../scene";
import type { UncoveredRead } from "./causes";
import { isHandedOut, recordsIn, waitsIn, type Life, type Wait } from "./lives";
import { uncoveredReads, waitKey } from "./races";

export class Waits {
  private readonly reads: (fn: FunctionFact) => ReadonlyMap<string, UncoveredRead>;
  private readonly namesWait: (fn: FunctionFact) => boolean;

  constructor(private readonly program: Program) {
    this.reads = program.memory.remember((fn: FunctionFact) => uncoveredReads(Scene.of(program, fn)));
    this.namesWait = program.memory.remember((fn: FunctionFact) =>
      this.words().some((word) => program.sources.words(fn).all.has(word)),
    );
  }

  words(): string[] {
    const { apis, sources } = this.program;
    const generic = ["torch", "c10"].some((scope) => sources.filesMentioning(scope).length > 0) ? ["Event"] : [];
    return [...EVENT_CLASSES, ...generic, ...apis.names((row) => row.does === "wait" && row.on === "event")];
  }

  /** Offers a function's waits to `settles`, and again as each caller sees them while that returns false. */
  visit(waiter: FunctionFact, settles: (wait: Wait) => boolean): void {
    const { program } = this;
    // A function that names the wait may hand it to a checking helper as a value.
    const isOwn = ({ node }: Wait): boolean =>
      (chainOf(node).findLast(({ frame }) => this.namesWait(frame.fn)) ?? node).frame.fn === waiter;
    inContexts(program, waiter, MAX_CALLER_LEVELS - 1, (fn) => {
      const open = waitsIn(program, program.shared(Flows).of(fn)).filter(
        (wait) => isOwn(wait) && !settles(wait) && needsCallers(program, wait),
      );
      // An event that is passed down is followed to where it comes from; one that is kept somewhere, for a step or two.
      return open.some(
        ({ handle, site, node }) =>
          paths(handle).some((path) => path.root.kind === "param" && !lastField(path)) ||
          site !== node ||
          node.frame.depth < MAX_KEPT_EVENT_DEPTH,
      );
    });
  }

  /** Data that is read after a wait which does not cover its write. */
  uncoveredRead(wait: Wait): UncoveredRead | undefined {
    return this.reads(wait.flow.fn).get(waitKey(wait));
  }
}

/** Whether all records that a wait can see are known. One from elsewhere may be recorded there, unless it is here. */
export function isAccountedFor(wait: Wait, { closed }: Life): boolean {
  const records = recordsIn(wait);
  return records.length > 0 ? !isHandedOut(wait) || records.some(({ frame }) => frame === wait.site.frame) : closed;
}

/** Why a record does not put some work before a wait. */
export function missOf(
  record: NodeOf<"record">,
  wait: Wait,
  { producer }: UncoveredRead,
): "branch" | "late" | "early" | "skipped" | "stream" {
  if (exclusive(record, producer)) return "branch";
  if (record.id > wait.node.id) return "late";
  if (record.id < producer.id) return "early";
  return same(record.effect.stream, producer.effect.stream) === "no" ? "stream" : "skipped";
}

/** Only a caller can show what happened to an event that it passes in, or before this function was called. */
function needsCallers(program: Program, wait: Wait): boolean {
  // A template's arguments may pick a specialisation that does not record.
  const isChosen = (record: Node): boolean =>
    chainOf(record).some(
      ({ frame: { fn, depth } }) => depth > 0 && (fn.template ?? program.types.ownerOf(fn)?.template) !== undefined,
    );
  if (wait.flow.fn.template && recordsIn(wait).some(isChosen)) return true;
  return (
    paths(wait.event).some(({ root }) => root.kind !== "local" && root.kind !== "result") &&
    !recordsIn(wait).some(({ id }) => id < wait.node.id)
  );
}
