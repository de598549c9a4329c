import { DEFAULT_STREAM, LEGACY_STREAM, PER_THREAD_STREAM } from "../apis/gpu";
import { IN_ORDER } from "../apis/sycl";
import type { VariableFact } from "../facts/outline";
import type { Program } from "../program/program";
import type { Create } from "./effects";
import type { Flow, Node } from "./graph";
import { storeOf, Stores } from "./stores";
import { constant, isNumber, paths, type Value } from "./values";

/** What is known about the streams and queues of one flow. */
export class Streams {
  private readonly creations = new Map<string, readonly (Create | undefined)[]>();

  constructor(
    private readonly program: Program,
    private readonly flow: Flow,
  ) {}

  /** Tells apart the two meanings of stream 0. */
  named(stream: Value, node: Node): Value {
    if (!isNumber(stream, DEFAULT_STREAM)) return stream;
    const perThread = [node.frame.fn.file, this.flow.fn.file].some(this.program.perThreadDefaultStream);
    return constant(perThread ? PER_THREAD_STREAM : LEGACY_STREAM);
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
    if (declared.some(({ initAt }) => initAt && this.program.spelling(initAt).includes(IN_ORDER))) return true;
    const created = this.created(queue);
    if (created.length > 0) return agreed(created.map((create) => create?.inOrder));
    const { sources } = this.program;
    // An aggregate may be given its queue where it is made, which no constructor shows.
    const plain = ({ type, owner, initAt }: VariableFact): boolean =>
      (!initAt ||
        /^[=({\s]*((\w+::)*(queue|(?=\w*selector)\w+)\b[(){}\s]*)*[)}]*$/.test(this.program.spelling(initAt))) &&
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
    return declared.some(plain) ? false : undefined;
  }

  private created(stream: Value): readonly (Create | undefined)[] {
    let found = this.creations.get(stream.key);
    if (!found) {
      const origins = this.program.shared(Stores).origins(this.flow, stream);
      found = origins.map(({ node }) => (node.effect.kind === "create" ? node.effect : undefined));
      this.creations.set(stream.key, found);
    }
    return found;
  }
}

export function isLegacy(stream: Value): boolean {
  return isNumber(stream, LEGACY_STREAM);
}

function agreed(answers: readonly (boolean | undefined)[]): boolean | undefined {
  return new Set(answers).size === 1 ? answers[0] : undefined;
}
