import { isUnit } from "../file-kinds";
import { DEFAULT_STREAM, LEGACY_STREAM, PER_THREAD_STREAM, STREAM_TYPE } from "../apis/gpu";
import { IN_ORDER } from "../apis/sycl";
import type { VariableFact } from "../facts/outline";
import { namesIn, partsOf } from "../facts/walk";
import type { Program } from "../program/program";
import { within } from "./alias";
import { nodesOf, type Flow, type Node } from "./graph";
import { perFlow } from "./per-flow";
import { storeOf, Stores, type Creation } from "./stores";
import { constant, indexesOf, isNumber, listItems, paths, type Path, type Step, type Value } from "./values";

/** What is known about the streams and queues of one flow. */
export class Streams {
  private readonly creations = new Map<string, readonly Creation[]>();
  private readonly names = new Map<string, Path[]>();

  constructor(
    private readonly program: Program,
    private readonly flow: Flow,
  ) {}

  /** Tells apart the two meanings of stream 0. */
  named(stream: Value, node: Node): Value {
    if (!isNumber(stream, DEFAULT_STREAM)) return stream;
    // A file that is compiled by itself has its own flags, and code in a header has those of its caller.
    let { frame } = node;
    while (frame.caller && !isUnit(frame.fn.file)) frame = frame.caller.frame;
    const perThread = [node.frame.fn.file, frame.fn.file].some(this.program.perThreadDefaultStream);
    return constant(perThread ? PER_THREAD_STREAM : LEGACY_STREAM);
  }

  /**
   * Whether two different names may still be one stream at a node: one was assigned from the other, holds the other,
   * or was got from it by code that was not followed, or both are one field of an object that is reached in two ways.
   */
  mayBeOne(a: Value, b: Value, node: Node): boolean {
    if (this.isUntraced(a) || this.isUntraced(b)) return true;
    const others = this.namesOf(b, node);
    return this.namesOf(a, node).some((one) =>
      others.some((other) => leadsTo(one, other) || leadsTo(other, one) || mayShareOwner(one, other)),
    );
  }

  /** A local that got its value from code that the flow does not show, such as `std::tie` or a getter's out-parameter. */
  private isUntraced(stream: Value): boolean {
    const declared = stream.kind === "path" && stream.root.kind === "local" ? stream.root.variable?.type : undefined;
    return (
      STREAM_TYPE.test(declared?.name ?? "") && !declared?.array && this.created(stream).every((create) => !create)
    );
  }

  /** The streams that were put into an array or a container, of which this is some element. */
  heldIn(stream: Value): Value[] {
    if (stream.kind !== "path" || indexesOf(stream).every(({ kind }) => kind === "constant")) return [];
    const inserted = nodesOf(this.flow, "assign")
      .filter(({ effect }) => effect.inserts && within(stream, effect.target) !== "no")
      .flatMap(({ effect: { value } }) => listItems(value));
    return [...(stream.steps.length === 1 ? (stream.root.items ?? []) : []), ...inserted];
  }

  private namesOf(stream: Value, { id }: Node): Path[] {
    const key = `${String(id)} ${stream.key}`;
    let names = this.names.get(key);
    if (!names) {
      const given = assignmentsTo(this.flow, stream).findLast((node) => node.id < id);
      this.names.set(
        key,
        (names = [stream, ...(given ? [given.effect.value] : []), ...this.heldIn(stream)].flatMap(paths)),
      );
    }
    return names;
  }

  /** Whether a stream and the legacy default stream wait for each other; `undefined` if that is not known. */
  isBlocking(stream: Value): boolean | undefined {
    if (stream.kind === "constant") return true;
    const nonBlocking = agreed(this.created(stream).map((create) => create?.nonBlocking));
    return nonBlocking === undefined ? undefined : !nonBlocking;
  }

  /** Whether a SYCL queue runs its commands one after the other; `undefined` if that is not known. */
  isInOrder(queue: Value): boolean | undefined {
    const declared = paths(queue).flatMap((path) => storeOf(path)?.fact ?? []);
    const { sources } = this.program;
    const written = (fact: VariableFact): string[] => partsOf(sources.initialiser(fact)).flatMap(namesIn);
    if (declared.some((fact) => written(fact).includes(IN_ORDER))) return true;
    const created = this.created(queue);
    if (created.length > 0) return agreed(created.map((create) => create?.inOrder));
    // An aggregate may be given its queue where it is made, which no constructor shows.
    const plain = ({ type, owner }: VariableFact): boolean =>
      type.name === "queue" &&
      type.pointers === 0 &&
      !type.reference &&
      !(
        owner &&
        sources
          .filesMentioning(IN_ORDER)
          .some(
            (file) =>
              sources.filesMentioning(owner.name).includes(file) &&
              owner.fields.every(({ access }) => access === "public"),
          )
      );
    const hasNoProperty = (fact: VariableFact): boolean => written(fact).every((name) => /^queue$|selector/.test(name));
    return declared.some((fact) => plain(fact) && hasNoProperty(fact)) ? false : undefined;
  }

  private created(stream: Value): readonly Creation[] {
    let found = this.creations.get(stream.key);
    if (!found) {
      found = this.program.shared(Stores).creations(this.flow, stream);
      this.creations.set(stream.key, found);
    }
    return found;
  }
}

const assignmentsTo = perFlow(
  ({ key }: Value) => key,
  (flow: Flow, stream: Value) =>
    nodesOf(flow, "assign").filter(
      ({ effect }) => !effect.bound && !effect.inserts && within(stream, effect.target) === "yes",
    ),
);

export function isLegacy(stream: Value): boolean {
  return isNumber(stream, LEGACY_STREAM);
}

function leadsTo(from: Path, to: Path): boolean {
  const sources = to.root.kind === "result" ? (to.root.args ?? []).flatMap(paths) : [];
  return within(to, from) !== "no" || sources.some((source) => within(from, source) !== "no");
}

/** `array.context->stream` may be `context.stream`: many objects point back to the one that keeps the stream. */
function mayShareOwner(a: Path, b: Path): boolean {
  const [left, right] = [a.steps.toReversed(), b.steps.toReversed()];
  const isSame = (step: Step, depth: number): boolean => {
    const other = right[depth];
    return step.kind === "field" && other?.kind === "field" && step.fact !== undefined && step.fact === other.fact;
  };
  const apart = left.findIndex((step, depth) => !isSame(step, depth));
  const shared = apart < 0 ? left.length : apart;
  const [one, other] = [left[shared], right[shared]];
  // Two fields of one class, or two elements of an array, are there to be different.
  const siblings = one?.kind === "field" && other?.kind === "field" && one.fact?.owner === other.fact?.owner;
  if (shared === 0 || siblings || one?.kind === "index" || other?.kind === "index") return false;
  return [one, other].some((step) => step?.kind === "field" && pointsElsewhere(step.fact));
}

function pointsElsewhere(field: VariableFact | undefined): boolean {
  // A pointer to its own class, as `next` is, leads to a second object.
  return (
    field !== undefined && (field.type.pointers > 0 || field.type.reference) && field.type.name !== field.owner?.name
  );
}

function agreed(answers: readonly (boolean | undefined)[]): boolean | undefined {
  return new Set(answers).size === 1 ? answers[0] : undefined;
}
