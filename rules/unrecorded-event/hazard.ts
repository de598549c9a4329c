import type { Guard, Node, NodeOf } from "../../analysis/flow/graph";
import type { Enqueued } from "../../analysis/flow/order";
import type { Found } from "../../analysis/flow/stores";
import type { Value } from "../../analysis/flow/values";
import type { Life, Wait } from "./events";

/** Work that writes data, and work or host code that reads it with nothing between them but this wait. */
export interface Race {
  readonly producer: Node<Enqueued>;
  readonly consumer: Node;
  readonly data: Value;
}

export type Cause =
  | { readonly kind: "never"; readonly race?: Race }
  | { readonly kind: "uncovered"; readonly race: Race }
  /** Every record stands under this preprocessor condition, and the wait does not. */
  | { readonly kind: "compiled-out"; readonly record: Found<NodeOf<"record">>; readonly guard: Guard }
  /** `second` replaces `first`, which is on another stream. They are one node in a loop. */
  | { readonly kind: "replaced"; readonly first: NodeOf<"record">; readonly second: NodeOf<"record"> }
  /** Only `record`'s function fills the object and records; `bypass` reaches the wait without it. */
  | { readonly kind: "hand-over"; readonly record: Found<NodeOf<"record">>; readonly bypass: Found };

export interface Hazard {
  readonly wait: Wait;
  readonly life: Life;
  readonly cause: Cause;
}
