/** The functions that have a stream in reach, and what runs unordered in each. Two rules report from it. */
import type { FunctionFact } from "../facts/outline";
import type { Site } from "../flow/graph";
import { isDeviceOnly, hasBody } from "../program/calls";
import type { Program } from "../program/program";
import type { Access } from "./accesses";
import { Carriers } from "./carriers";
import { conflictsIn, type Conflict } from "./conflicts";
import { gapsIn, type Gap } from "./forks";
import { Lanes } from "./lanes";
import { outsideProduct } from "./product";
import { ASK_CALLERS, isDefaultStream } from "./same";
import { Scene } from "./scene";
import { conflictsWithSiblings } from "./siblings";
import { isAtHomeOnDefault, omissionOf } from "./strays";

/** A step that was left on the default stream, and where its stream was left out. */
export interface Stray {
  readonly step: Access;
  readonly site: Site;
  readonly cause: Conflict | Gap;
}

export interface Unordered {
  readonly strays: readonly Stray[];
  readonly conflicts: readonly Conflict[];
  readonly gaps: readonly Gap[];
  /** There is more, which is a hazard or not by the streams that the callers pass. */
  readonly asksCallers: boolean;
}

export class Streamed {
  readonly files: () => readonly string[];
  readonly functionsIn: (file: string) => readonly FunctionFact[];
  readonly of: (fn: FunctionFact) => Unordered;

  constructor(program: Program) {
    const { memory, products, sources } = program;
    const words = memory.remember(() => wordsOfReach(program));
    // Other people's code is judged by its callers alone.
    const files = memory.remember(() =>
      [...new Set([...words(true)].flatMap((word) => sources.filesNaming(word)))]
        .filter((file) => !products.isVendored(file))
        .sort(),
    );
    const lanes = new Lanes(program, (fn) => this.of(fn).asksCallers);
    this.files = () => files(true);
    this.functionsIn = memory.remember((file: string) => {
      const wanted = words(true);
      const onHost = sources.outline(file).functions.filter((fn) => hasBody(fn) && !isDeviceOnly(fn));
      const inReach = new Set(
        onHost.filter((fn) =>
          [fn.scope.at(-1) ?? "", ...fn.params.map(({ type }) => type.name), ...sources.words(fn).all].some((word) =>
            wanted.has(word),
          ),
        ),
      );
      const helpers = new Set([...inReach].map(({ name }) => name));
      const callsOne = (fn: FunctionFact): boolean => [...sources.words(fn).called].some((word) => helpers.has(word));
      return onHost.filter((fn) => (inReach.has(fn) || callsOne(fn)) && lanes.mayMix(fn));
    });
    this.of = memory.remember((fn: FunctionFact) => sort(Scene.of(program, fn, true)));
  }
}

/** The words that bring a stream in reach. Selecting a GPU gives the thread another default stream. */
function wordsOfReach(program: Program): ReadonlySet<string> {
  const { types, values, fields, carriers } = program.shared(Carriers).names();
  const calls = program.apis.names(
    (row) => row.does === "set-device" || (row.does === "create" && row.what === "stream"),
  );
  return new Set(["Tensor", ...calls, ...types, ...values, ...fields, ...carriers.keys()]);
}

function sort(scene: Scene): Unordered {
  const strays: Stray[] = [];
  const isStray = (step: Access | undefined, cause: Conflict | Gap): boolean =>
    step !== undefined &&
    strays.push({
      step,
      site: omissionOf(scene, step.node),
      cause: { ...cause, links: [...cause.links, outsideProduct(step.node) ?? []].flat() },
    }) > 0;
  const onDefault = ({ node }: Access): boolean => isDefaultStream(node.effect.stream);
  const found = { conflicts: conflictsIn(scene), gaps: gapsIn(scene) };
  const isSettled = ({ links }: Conflict | Gap): boolean => !links.includes(ASK_CALLERS);
  const conflicts = found.conflicts.filter(isSettled).filter((conflict) => {
    const sides = [conflict.earlier, conflict.later];
    const other = sides.find(({ node }) => node.effect.stream.kind !== "constant")?.node.effect.stream;
    return !other || isAtHomeOnDefault(scene, other) || !isStray(sides.find(onDefault), conflict);
  });
  const gaps = found.gaps.filter(isSettled).filter((gap) => !isStray([gap.access].find(onDefault), gap));
  if (strays.length === 0)
    for (const conflict of conflictsWithSiblings(scene))
      isStray([conflict.later, conflict.earlier].find(onDefault), conflict);
  return { strays, conflicts, gaps, asksCallers: ![...found.conflicts, ...found.gaps].every(isSettled) };
}
