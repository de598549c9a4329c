/** The fields and globals that keep released buffers for their next user. */
import { REMOVES_ELEMENT } from "../../apis/host";
import { Flows } from "../../flow/flows";
import { nodesOf, type Flow } from "../../flow/graph";
import { byStore, isIn, Stores, type Store } from "../../flow/stores";
import type { Program } from "../../program/program";

export class Pools {
  private readonly isPool: (store: Store) => boolean;
  private readonly isOnDevice: (store: Store) => boolean;

  constructor(program: Program) {
    const { of } = program.shared(Flows);
    const stores = program.shared(Stores);
    this.isPool = byStore(program, (store) => {
      return stores.users(store)?.some((fn) => takesOut(of(fn), store)) ?? false;
    });
    this.isOnDevice = byStore(program, (store) =>
      (stores.users(store) ?? []).some((fn) =>
        nodesOf(of(fn), "allocate").some(({ effect }) => effect.memory === "device"),
      ),
    );
  }

  /** Device memory may go back to its pool at once, since its next user is on the same queue. */
  holds(store: Store, onHost: boolean): boolean {
    return this.isPool(store) && (onHost || !this.isOnDevice(store));
  }
}

/** Whether a function takes an entry out of a store, and hands that on without waiting. */
function takesOut(flow: Flow, store: Store): boolean {
  const assigns = nodesOf(flow, "assign").map(({ effect }) => effect);
  const takes =
    isIn(store, flow.returns) ||
    assigns.some(({ target, value }) => ["param", "this"].includes(target.root.kind) && isIn(store, value));
  const removes =
    nodesOf(flow, "call").some(({ effect }) => REMOVES_ELEMENT.test(effect.name)) ||
    assigns.some(({ target }) => target.root.kind !== "local");
  return takes && removes && nodesOf(flow, "wait").length === 0;
}
