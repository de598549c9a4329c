/** The functions that have a stream in reach, and what runs unordered in each. Two rules report from it. */
import type { FunctionFact } from "../facts/outline";
import { isDeviceOnly, hasBody } from "../program/calls";
import type { Program } from "../program/program";
import { conflictsIn, type Conflict } from "./conflicts";
import { gapsIn, type Gap } from "./forks";
import { isDefaultStream } from "./same";
import { Scene } from "./scene";
import { isAtHomeOnDefault, omissionOf } from "./strays";
import type { Site } from "../flow/graph";
import type { Access } from "./accesses";

const STREAM_TYPES = [
  "cudaStream_t",
  "hipStream_t",
  "CUstream",
  "cuda_stream_view",
  "stream_ref",
  "CUDAStream",
  "Tensor",
];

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
}

export class Streamed {
  readonly files: () => readonly string[];
  readonly functionsIn: (file: string) => readonly FunctionFact[];
  readonly of: (fn: FunctionFact) => Unordered;

  constructor(private readonly program: Program) {
    const { memory, sources, reach } = program;
    const words = memory.remember(() => this.findWords());
    const files = memory.remember(() =>
      [...new Set([...words(true)].flatMap((word) => sources.filesNaming(word)))].sort(),
    );
    const working = memory.remember(() => new Set(program.apis.enqueuers()));
    this.files = () => files(true);
    this.functionsIn = memory.remember((file: string) => {
      const wanted = words(true);
      return sources.outline(file).functions.filter((fn) => {
        if (!hasBody(fn) || isDeviceOnly(fn)) return false;
        const { all } = sources.words(fn);
        const inReach =
          fn.params.some(({ type }) => wanted.has(type.name)) || [...all].some((word) => wanted.has(word));
        return inReach && ([...all].some((word) => working(true).has(word)) || reach.gpu(fn));
      });
    });
    this.of = memory.remember((fn: FunctionFact) => sort(Scene.of(program, fn, true)));
  }

  /** The stream types; the variables, accessors and classes that hold one; and the calls that give a thread another. */
  private findWords(): ReadonlySet<string> {
    const { apis, sources } = this.program;
    const words = new Set(
      apis.names((row) => row.does === "set-device" || (row.does === "create" && row.what === "stream")),
    );
    const types = new Set(STREAM_TYPES);
    for (const type of types) {
      words.add(type);
      for (const file of type === "Tensor" ? [] : sources.filesMentioning(type)) {
        const { aliases, variables, functions } = sources.outline(file);
        for (const { name } of aliases.filter((alias) => alias.type.name === type)) types.add(name);
        for (const { name, returns } of functions) if (returns.name === type) words.add(name);
        for (const { name, owner, type: held } of variables) {
          if (held.name !== type && !held.args.some((arg) => arg.name === type)) continue;
          words.add(name);
          if (owner) words.add(owner.name);
        }
      }
    }
    return words;
  }
}

function sort(scene: Scene): Unordered {
  const strays: Stray[] = [];
  const isStray = (step: Access | undefined, cause: Conflict | Gap): boolean =>
    step !== undefined && strays.push({ step, site: omissionOf(scene, step.node), cause }) > 0;
  const onDefault = ({ node }: Access): boolean => isDefaultStream(node.effect.stream);
  const conflicts = conflictsIn(scene).filter((conflict) => {
    const sides = [conflict.earlier, conflict.later];
    const other = sides.find(({ node }) => node.effect.stream.kind !== "constant")?.node.effect.stream;
    return !other || isAtHomeOnDefault(scene, other) || !isStray(sides.find(onDefault), conflict);
  });
  const gaps = gapsIn(scene).filter((gap) => !isStray([gap.access].find(onDefault), gap));
  return { strays, conflicts, gaps };
}
