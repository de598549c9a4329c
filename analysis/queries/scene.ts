import type { FunctionFact } from "../facts/outline";
import { Flows } from "../flow/flows";
import type { Flow } from "../flow/graph";
import { Locks } from "../flow/locks";
import { Order } from "../flow/order";
import { carefully } from "../flow/search";
import type { Program } from "../program/program";

/**
 * One function, with all that it calls, as the queries see it. It keeps answers that rest on other files, so it
 * belongs to the remembered computation that made it.
 */
export class Scene {
  readonly order: Order;
  private locking: Locks | undefined;
  private confirming: Scene | undefined;

  /** With `wary`, a stream of unknown kind is not trusted to wait for the default stream. */
  constructor(
    readonly program: Program,
    readonly flow: Flow,
    readonly wary = false,
  ) {
    this.order = new Order(program, flow, wary);
  }

  static of(program: Program, fn: FunctionFact, wary = false): Scene {
    return new Scene(program, program.shared(Flows).of(fn), wary);
  }

  /** The same scene, in which searches keep more paths apart. It is for confirming what a quick search has found. */
  get careful(): Scene {
    return (this.confirming ??= new Scene(this.program, carefully(this.flow), this.wary));
  }

  get locks(): Locks {
    return (this.locking ??= new Locks(this.flow, this.program.memory));
  }
}
