/** Gives the stream to all of a function's stray steps, and to what the default stream tied to them. */
import { chainOf, nodesOf, type Site } from "../../analysis/flow/graph";
import { isCurrentStream } from "../../analysis/flow/torch";
import { paths, type Value } from "../../analysis/flow/values";
import {
  moveOf,
  nameOfStream,
  obstacleToCall,
  obstacleToWait,
  Scene,
  workIn,
  type Program,
  type Stray,
  type Work,
} from "../../analysis/queries";
import { omissionOf } from "../../analysis/queries/strays";
import { gpuCall, streamOperand } from "../fixing/calls";
import { attempt, demand } from "../fixing/demand";
import { parameterOperand, spell, type Operand } from "../fixing/operands";
import { insertAll, offsetOf, pointOf, spotsAround, type Spot } from "../fixing/spots";
import { addInclude, distinctEdits } from "../fixing/style";
import type { Edit, Fix } from "../rule";
import { passStream, stillBlock, type Change } from "./fix-steps";

const TORCH_HEADER = /^(torch|ATen|c10)\//;
const TORCH_STREAMS = /^ATen\/(cuda\/CUDAContext|hip\/HIPContext)\.h$/;

export function fixesFor(program: Program, own: Stray, all: readonly Stray[]): Fix[] {
  const [start = own.site] = chainOf(own.site);
  const strays = all.filter(({ site }) => site.frame.fn === own.site.frame.fn);
  const fix = attempt(() => moveAll(Scene.of(program, start.frame.fn, true), strays));
  return fix ? [fix] : [];
}

function besideOf({ step, cause }: Stray): { stream: Value; work?: Work } {
  if ("given" in cause) return { stream: cause.given };
  const { node } = cause.earlier === step ? cause.later : cause.earlier;
  return { stream: node.effect.stream, work: cause.acrossCalls ? undefined : node };
}

function moveAll(scene: Scene, strays: readonly Stray[]): Fix {
  const { program, flow } = scene;
  const besides = strays.map(besideOf);
  const stream = besides[0]?.stream;
  const work =
    besides.find((beside) => beside.work)?.work ??
    workIn(scene).find(({ effect }) => effect.stream.key === stream?.key);
  demand(stream && besides.every((beside) => beside.stream.key === stream.key), "one stream is meant");
  const twins = strays.map(({ step: { node } }) => flow.nodes[node.id]);
  const steps = workIn(scene).filter((node) => twins.includes(node));
  const move = moveOf(scene, steps, stream, work ?? (isCurrentStream(stream) ? steps[0] : undefined));
  demand(move && steps.length > 0, "no order is lost");

  const includes: Edit[] = [];
  const nameAt = (site: Site, side: Spot["side"]): readonly [Spot, string] => {
    const [spot] = spotsAround(program, site, side);
    demand(spot, "the step is in a statement");
    const name = nameOf(scene, stream, site, spot) ?? currentStream(program, stream, spot, includes);
    const user = work ?? steps[0] ?? flow.exit;
    demand(name && !obstacleToCall(scene, pointOf(spot), user, { stream }), "the stream can be used here");
    return [spot, name];
  };
  const changes = move.steps.map((step): Change => {
    const site = omissionOf(scene, step);
    const [spot, name] = nameAt(site, "before");
    const change = passStream(program, flow, step, site, spot, name);
    if (!change.blocked) return change;
    const after: Spot = { ...spot, side: "after" };
    demand(!obstacleToWait(scene, pointOf(after), step, { stream }), "the host can wait here");
    return stillBlock(program, step, after, name, change);
  });
  const waits = move.waits
    .filter((wait) => omissionOf(scene, wait) === wait)
    .map((wait) => {
      const [spot, name] = nameAt(wait, "before");
      const line = gpuCall(program, spot, wait.effect.dialect, { does: "wait-stream", stream: name });
      demand(line && !obstacleToWait(scene, pointOf(spot), wait, { stream }), "the host can wait here");
      return [spot, line] as const;
    });
  const lines = [...changes.flatMap((change) => change.lines ?? []), ...waits];
  const edits = distinctEdits([...includes, ...changes.flatMap((change) => change.edits)]);
  demand(new Set(edits.map(({ file, start }) => `${file} ${start}`)).size === edits.length, "the calls agree");
  const count = new Set(move.steps.map((step) => omissionOf(scene, step).at)).size;
  const cost = changes.some(({ blocked }) => blocked) ? "the host waits for that stream at each copy" : "no new wait";
  return {
    kind: "pass-stream",
    title: `Put ${count > 1 ? `these ${count} steps` : "this"} on ${nameOfStream(stream)} (${cost})`,
    edits: [
      ...edits,
      ...insertAll(
        program,
        lines.filter((line) => !isRepeated(line, lines)),
      ),
    ],
  };
}

/** A handle keeps its stream, so a line that sets it is not needed after one that every path has passed. */
function isRepeated([spot, line]: readonly [Spot, string], all: readonly (readonly [Spot, string])[]): boolean {
  const passed = (other: Spot): boolean =>
    offsetOf(other) < offsetOf(spot) &&
    spot.around.some((code) => code === other.around.at(-1) && code.kind === "block");
  return /SetStream|_set_stream/.test(line) && all.some(([other, text]) => text === line && passed(other));
}

function nameOf(scene: Scene, stream: Value, site: Site, spot: Spot): string | undefined {
  const { program, flow } = scene;
  const users = [...workIn(scene), ...nodesOf(flow, "record")].filter(({ effect }) => effect.stream.key === stream.key);
  const operands: Operand[] = [
    ...users.map((node) => streamOperand(program, node)),
    ...parameterOperand(program, stream, site, spot),
    { site, value: stream },
  ];
  const name = operands.map((operand) => spell(program, operand, spot)).find(Boolean);
  // A helper that is not handed the stream may have callers that count on the default one.
  const { fn } = spot.frame;
  const isHanded = spot.frame.args.some((arg) =>
    paths(stream).some(({ root }) => paths(arg)[0]?.root.key === root.key),
  );
  const isOnlyCaller = program.calls.callers(fn).length < 2 && !program.entries.entry(fn);
  return fn === flow.fn || isHanded || isOnlyCaller ? name : undefined;
}

/** Only in a file that is known to be built with PyTorch's headers. */
function currentStream({ sources }: Program, stream: Value, spot: Spot, includes: Edit[]): string | undefined {
  const { file, start } = spot.frame.fn.at;
  const included = [...new Set([file, ...sources.visibleFrom(file)])].flatMap(
    (each) => sources.directives(each).includes,
  );
  if (!isCurrentStream(stream) || !included.some(({ name }) => TORCH_HEADER.test(name))) return undefined;
  const hip = /\.hip$/i.test(file);
  const header = hip ? "<ATen/hip/HIPContext.h>" : "<ATen/cuda/CUDAContext.h>";
  if (!included.some(({ name, arms }) => TORCH_STREAMS.test(name) && arms.length === 0))
    includes.push(...addInclude(sources.text(file) ?? "", file, header, start));
  return hip ? "at::hip::getCurrentHIPStream()" : "at::cuda::getCurrentCUDAStream()";
}
