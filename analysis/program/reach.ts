import type { Apis } from "../apis";
import { ALGORITHM_SCOPE } from "../apis/gpu";
import { THREAD_TYPE } from "../apis/host";
import type { Row } from "../apis/rows";
import { COMMANDS } from "../apis/sycl";
import type { Memory } from "../facts/memory";
import type { FunctionFact } from "../facts/outline";
import type { Sources, Words } from "../facts/sources";
import { bodySize, isDeviceOnly, type Calls } from "./calls";

/** How many calls below a function an effect is still looked for. */
const DEEPEST_GPU_EFFECT = 6;
const DEEPEST_LOCK_WRAPPER = 2;
/** A lock that outlives its function is taken in a wrapper, and wrappers are short. */
const LONGEST_LOCK_WRAPPER = 500;

const ORDERING = new Set<Row["does"]>([
  "copy",
  "launch",
  "record",
  "wait",
  "wait-device",
  "create",
  "symbol-address",
  "set-device",
  "host-function",
]);
const LOCK_WORD = /^(lock|unlock|try_lock|lock_shared|test_and_set)$/;

type Summary = (fn: FunctionFact) => boolean;

/** Per-function summaries that say, without a parse, whether a call is worth following. */
export class Reach {
  /** It may enqueue, order or wait for GPU work, or pin memory. */
  readonly gpu: Summary;
  /** It may return with a lock taken or released. */
  readonly locks: Summary;
  /** It may update memory atomically. */
  readonly atomics: Summary;
  /** It starts threads itself. */
  readonly spawns: Summary;
  /** It takes a lock or runs something once, itself or through a wrapper. */
  readonly guards: Summary;
  /** The file, or one that it includes, mentions SYCL. */
  readonly seesSycl: (file: string) => boolean;

  constructor(
    private readonly sources: Sources,
    private readonly calls: Calls,
    apis: () => Apis,
    private readonly memory: Memory,
  ) {
    const does = (word: string, ...kinds: Row["does"][]): boolean =>
      kinds.some((kind) => apis().row(word)?.does === kind);
    const locking = (word: string): boolean =>
      LOCK_WORD.test(word) || apis().isGuard(word) || does(word, "lock", "unlock");
    const gpuWord = (word: string): boolean =>
      word === "<<<" || ALGORITHM_SCOPE.test(word) || ordersWork(apis().row(word));
    this.seesSycl = memory.remember((file: string) =>
      sources.filesMentioning("sycl").some((other) => sources.visibleFrom(file).has(other)),
    );
    this.gpu = this.summary(
      DEEPEST_GPU_EFFECT,
      (fn) => !isDeviceOnly(fn),
      (words, fn) => some(words.all, gpuWord) || this.usesSycl(words, fn),
    );
    this.locks = this.summary(
      DEEPEST_LOCK_WRAPPER,
      (fn) => bodySize(fn) <= LONGEST_LOCK_WRAPPER,
      (words) => some(words.all, locking),
    );
    this.atomics = this.summary(
      3,
      () => true,
      (words) => some(words.all, (word) => does(word, "atomic") || /^atomic(_ref)?$|^fetch_/.test(word)),
    );
    this.spawns = this.summary(
      0,
      () => true,
      (words) =>
        some(
          words.all,
          (word) =>
            word === "#omp" || word === "tbb" || word === "async" || THREAD_TYPE.test(word) || does(word, "spawn"),
        ),
    );
    this.guards = memory.remember(
      (fn: FunctionFact) =>
        some(
          sources.words(fn).all,
          (word) => word === "static" || word === "#omp" || locking(word) || does(word, "once"),
        ) || calls.callees(fn).some(this.locks),
    );
  }

  private usesSycl(words: Words, fn: FunctionFact): boolean {
    return some(words.called, (word) => COMMANDS.has(word)) && this.seesSycl(fn.file);
  }

  /** One remembered answer for each depth, so that recursion cannot make an answer depend on the order of asking. */
  private summary(depth: number, enters: Summary, direct: (words: Words, fn: FunctionFact) => boolean): Summary {
    const own = this.memory.remember((fn: FunctionFact) => direct(this.sources.words(fn), fn) && enters(fn));
    let within = own;
    for (let level = 0; level < depth; level++) {
      const below = within;
      within = this.memory.remember((fn: FunctionFact) => {
        if (own(fn)) return true;
        const callees = enters(fn) ? this.calls.callees(fn) : [];
        return callees.some(own) || callees.some(below);
      });
    }
    return within;
  }
}

function ordersWork(row: Row | undefined): boolean {
  if (!row?.dialect) return false;
  return (
    ORDERING.has(row.does) ||
    (row.does === "allocate" && row.memory !== "device") ||
    (row.does === "release" && row.waits === true)
  );
}

function some(words: ReadonlySet<string>, test: (word: string) => boolean): boolean {
  for (const word of words) if (test(word)) return true;
  return false;
}
