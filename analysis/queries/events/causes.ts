import type { Guard, Node, NodeOf } from "../../flow/graph";
import type { Enqueued } from "../../flow/order";
import type { Found } from "../../flow/stores";
import type { Value } from "../../flow/values";
import type { Link } from "../answer";
import type { Life, Wait } from "./lives";

/** Work that writes data, and work or host code that reads it with nothing between them but this wait. */
export interface UncoveredRead {
  readonly producer: Node<Enqueued>;
  readonly consumer: Node;
  readonly data: Value;
  readonly doubts: readonly Link[];
}

export type Cause =
  | { readonly kind: "never"; readonly race?: UncoveredRead }
  | { readonly kind: "uncovered"; readonly race: UncoveredRead }
  /** Every record stands under a preprocessor condition, and the wait does not. It is lost where that `holds`, or not. */
  | {
      readonly kind: "compiled-out";
      readonly record: Found<NodeOf<"record">>;
      readonly guard: Guard;
      readonly condition: string;
      readonly holds: boolean;
    }
  /** `second` replaces `first`, which is on another stream. They are one node in a loop. */
  | { readonly kind: "replaced"; readonly first: NodeOf<"record">; readonly second: NodeOf<"record"> }
  /** Only `record`'s function fills the object and records; `bypass` reaches the wait without it. */
  | { readonly kind: "hand-over"; readonly record: Found<NodeOf<"record">>; readonly bypass: Found };

export interface EmptyWait {
  readonly wait: Wait;
  readonly life: Life;
  readonly cause: Cause;
}
