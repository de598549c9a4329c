import type { Apis } from "../apis";
import { ARITHMETIC_TYPE, THREAD_TYPE, WAITS_FOR_OPERAND } from "../apis/host";
import { isAsyncCopy, type Row } from "../apis/rows";
import { COMMANDS, SYCL_HEADER } from "../apis/sycl";
import type { Memory } from "../facts/memory";
import type { FunctionFact } from "../facts/outline";
import type { Sources } from "../facts/sources";
import type { Steady } from "../facts/steady";
import { isDeviceOnly, type Calls } from "./calls";
import { reachable } from "./reachable";

/** What a word of a body may do, as bits. */
const DOES = {
  gpu: 1,
  copy: 2,
  prepare: 4,
  atomic: 8,
  lock: 16,
  guard: 32,
  once: 64,
  spawn: 128,
  join: 256,
  wait: 512,
} as const;

const ORDERING = new Set<Row["does"]>([
  "copy",
  "launch",
  "record",
  "wait",
  "wait-device",
  "symbol-address",
  "host-function",
]);
const PREPARING = new Set<Row["does"]>(["set-device", "create", "release", "allocate", "alias"]);
const LOCK_WORD = /^(lock|unlock|try_lock|lock_shared|unlock_shared|test_and_set)$|[a-z](Lock|Locker|LockGuard)$/;
/** A container of threads that is a member shows only as `emplace_back`. */
const SPAWN_WORD = /^(#omp|tbb|async|execution|emplace_back)$/;

type Test = (fn: FunctionFact) => boolean;

/**
 * What a call may do, to judge by the words of its body and of all that it may call. It errs towards yes, and parses
 * nothing. One search settles many functions and rests on all of them, so the answers are steady.
 */
export class Reach {
  /** It may enqueue, order or wait for GPU work, or pin memory. */
  readonly gpu: Test;
  /** The same, by code in its own file. */
  readonly gpuNearby: Test;
  /** By code in its own file, it may select a device, make a stream, or allocate or free GPU memory. */
  readonly prepares: Test;
  /** It may do any of these, in any file. */
  readonly acts: Test;
  /** Its own body names a call that does. */
  readonly actsItself: Test;
  /** It may start a copy that is still running when the call returns. */
  readonly copies: Test;
  /** It may update memory atomically. */
  readonly atomics: Test;
  /** Its own body may take or release a lock for longer than the call. */
  readonly handlesLock: Test;
  /** It starts threads itself. */
  readonly spawns: Test;
  /** By code in its own file, it may join a thread. */
  readonly joins: Test;
  /** Its own body calls something that is named like a wait, and that the workspace does not define. */
  readonly waitsUnseen: Test;
  /** It takes a lock or runs something once, itself or through a wrapper. */
  readonly guards: Test;
  /** The file, or one that it includes, mentions SYCL. */
  readonly seesSycl: (file: string) => boolean;
  /** The file mentions SYCL itself or includes its header. A forward declaration in sight allows no call of a queue. */
  readonly callsSycl: (file: string) => boolean;

  constructor(
    sources: Sources,
    private readonly calls: Calls,
    apis: () => Apis,
    private readonly memory: Memory,
    private readonly steady: Steady,
  ) {
    this.seesSycl = memory.remember((file: string) =>
      sources.filesMentioning("sycl").some((other) => sources.visibleFrom(file).has(other)),
    );
    this.callsSycl = memory.remember((file: string) =>
      sources
        .filesMentioning("sycl")
        .filter((other) => sources.visibleFrom(file).has(other))
        .some(
          (other) => other === file || sources.directives(other).includes.some(({ name }) => SYCL_HEADER.test(name)),
        ),
    );
    const vocabulary = memory.remember(() => ({ known: apis(), deeds: new Map<string, number>() }));
    const deedsOf = memory.remember((fn: FunctionFact): number => {
      const { known, deeds } = vocabulary(undefined);
      const { all, called } = sources.words(fn);
      let found = 0;
      for (const word of all) {
        let own = deeds.get(word);
        if (own === undefined) deeds.set(word, (own = deedsOfWord(known, word)));
        if (own & DOES.wait && (!called.has(word) || sources.filesDefining("function", word).length > 0))
          own &= ~DOES.wait;
        found |= own;
        if (COMMANDS.has(word) && called.has(word) && this.seesSycl(fn.file)) found |= DOES.gpu | DOES.copy;
      }
      return found;
    });
    const itself = (deeds: number): Test => {
      return (fn) => (deedsOf(fn) & deeds) !== 0;
    };
    const onHost = (fn: FunctionFact): boolean => !isDeviceOnly(fn);
    const anywhere = (): boolean => true;
    this.gpuNearby = this.nearby(onHost, itself(DOES.gpu));
    this.gpu = this.across(onHost, this.gpuNearby);
    this.prepares = this.nearby(onHost, itself(DOES.prepare));
    this.acts = this.across(onHost, (fn) => this.gpuNearby(fn) || this.prepares(fn));
    this.actsItself = (fn): boolean => onHost(fn) && itself(DOES.gpu | DOES.prepare)(fn);
    this.copies = this.across(onHost, this.nearby(onHost, itself(DOES.copy)));
    this.atomics = this.across(anywhere, this.nearby(anywhere, itself(DOES.atomic)));
    this.handlesLock = (fn): boolean => (deedsOf(fn) & (DOES.lock | (mayKeepObject(fn) ? DOES.guard : 0))) !== 0;
    this.spawns = itself(DOES.spawn);
    this.joins = this.nearby(onHost, itself(DOES.join));
    this.waitsUnseen = itself(DOES.wait);
    this.guards = memory.remember(
      (fn: FunctionFact) =>
        (deedsOf(fn) & (DOES.lock | DOES.guard | DOES.once)) !== 0 || calls.callees(fn).some(this.handlesLock),
    );
  }

  /** It goes through lists of namesakes, since a macro may give a file thousands of overloads of a few names. */
  private nearby(enters: Test, test: Test): Test {
    const { calls, memory } = this;
    const search = reachable<FunctionFact | readonly FunctionFact[]>(
      memory,
      (node) => "name" in node && enters(node) && test(node),
      (node) =>
        "name" in node
          ? (enters(node) ? calls.localWords(node) : []).map((word) => calls.local(node.file, word))
          : node,
    );
    return this.steady.answers<FunctionFact, boolean>(search);
  }

  private across(enters: Test, nearby: Test): Test {
    return this.steady.answers(reachable(this.memory, nearby, (fn) => (enters(fn) ? this.calls.callees(fn) : [])));
  }
}

function deedsOfWord(apis: Apis, word: string): number {
  const row = apis.row(word);
  const does = row?.does;
  const deeds: Record<keyof typeof DOES, boolean> = {
    gpu: word === "<<<" || ordersWork(row) || apis.isLibraryWord(word),
    copy: isAsyncCopy(row),
    prepare: word === "malloc_device" || (row?.dialect !== undefined && PREPARING.has(row.does)),
    atomic: does === "atomic" || /^atomic(_ref)?$|^fetch_/.test(word),
    lock: does === "lock" || does === "unlock" || LOCK_WORD.test(word),
    guard: apis.isGuard(word),
    once: does === "once" || word === "#omp",
    spawn: does === "spawn" || SPAWN_WORD.test(word) || THREAD_TYPE.test(word),
    join: does === "join" || word === "join",
    wait: !row && WAITS_FOR_OPERAND.test(word),
  };
  return Object.entries(DOES).reduce((all, [deed, bit]) => (deeds[deed as keyof typeof DOES] ? all | bit : all), 0);
}

function ordersWork(row: Row | undefined): boolean {
  if (!row?.dialect) return false;
  if (row.does === "create") return row.what === "event";
  return ORDERING.has(row.does) || (row.does === "allocate" && row.memory !== "device");
}

/** Whether an object that a function builds can outlive the call: it is a constructor, or returns one. */
function mayKeepObject({ returns }: FunctionFact): boolean {
  return returns.name !== "void" && returns.pointers === 0 && !returns.reference && !ARITHMETIC_TYPE.test(returns.name);
}
