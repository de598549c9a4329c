import type { Apis } from "../apis";
import { THREAD_TYPE } from "../apis/host";
import { isAsyncCopy, type Row } from "../apis/rows";
import { COMMANDS, SYCL_HEADER } from "../apis/sycl";
import type { Memory } from "../facts/memory";
import type { FunctionFact } from "../facts/outline";
import type { Sources, Words } from "../facts/sources";
import { isDeviceOnly, type Calls } from "./calls";

/** How many times a chain of calls may pass into another file before its effect is no longer looked for. */
const DEEPEST_GPU_EFFECT = 3;
const DEEPEST_ATOMIC = 2;
/** A lock that outlives its function, or a choice of device, is made in a wrapper, and wrappers have few tokens. */
const LONGEST_WRAPPER = 110;

const ORDERING = new Set<Row["does"]>([
  "copy",
  "launch",
  "record",
  "wait",
  "wait-device",
  "symbol-address",
  "host-function",
]);
const LOCK_WORD = /^(lock|unlock|try_lock|lock_shared|test_and_set)$|[a-z](Lock|Locker|LockGuard)$/;

type Summary = (fn: FunctionFact) => boolean;

/** Per-function summaries that say, without a parse, whether a call is worth following. */
export class Reach {
  /** It may enqueue, order or wait for GPU work, or pin memory. */
  readonly gpu: Summary;
  /** The same, by code in its own file. */
  readonly gpuNearby: Summary;
  /** It may start a copy that is still running when the call returns. */
  readonly copies: Summary;
  /** It calls a function that writes a device symbol. */
  readonly setsSymbol: Summary;
  /** It may return with a lock taken or released. */
  readonly locks: Summary;
  /** It is a short wrapper that selects a device, makes a stream or frees GPU memory. */
  readonly prepares: Summary;
  /** It may update memory atomically. */
  readonly atomics: Summary;
  /** It starts threads itself. */
  readonly spawns: Summary;
  /** It takes a lock or runs something once, itself or through a wrapper. */
  readonly guards: Summary;
  /** The file, or one that it includes, mentions SYCL. */
  readonly seesSycl: (file: string) => boolean;
  /** The file mentions SYCL itself or includes its header. A forward declaration in sight allows no call of a queue. */
  readonly callsSycl: (file: string) => boolean;

  constructor(
    private readonly sources: Sources,
    private readonly calls: Calls,
    apis: () => Apis,
    private readonly memory: Memory,
  ) {
    const does = (word: string, ...kinds: Row["does"][]): boolean => {
      const row = apis().row(word);
      return row !== undefined && kinds.includes(row.does);
    };
    const locking = (word: string): boolean =>
      LOCK_WORD.test(word) || apis().isGuard(word) || does(word, "lock", "unlock");
    const gpuWord = (word: string): boolean =>
      word === "<<<" || ordersWork(apis().row(word)) || apis().isLibraryWord(word);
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
    const onHost = (fn: FunctionFact): boolean => !isDeviceOnly(fn);
    this.gpuNearby = this.nearby(onHost, (words, fn) => some(words.all, gpuWord) || this.usesSycl(words, fn));
    this.gpu = this.across(DEEPEST_GPU_EFFECT, onHost, this.gpuNearby);
    const startsCopy = (word: string): boolean => isAsyncCopy(apis().row(word));
    this.copies = this.across(
      DEEPEST_GPU_EFFECT,
      onHost,
      this.nearby(onHost, (words, fn) => some(words.all, startsCopy) || this.usesSycl(words, fn)),
    );
    const writers = memory.remember(() => apis().symbolWriters());
    const writing = memory.remember(() => new Set(writers(true).flatMap((api) => sources.filesUsing(api))));
    const isSetter = memory.remember((word: string) =>
      sources
        .filesDefining("function", word)
        .filter((file) => writing(true).has(file))
        .flatMap((file) => writers(true).flatMap((api) => calls.usingIn(file, api)))
        .some(({ name }) => name === word),
    );
    this.setsSymbol = memory.remember((fn: FunctionFact) => some(sources.words(fn).called, isSetter));
    const short = (fn: FunctionFact): boolean => sources.size(fn) <= LONGEST_WRAPPER;
    this.locks = this.across(
      1,
      short,
      this.nearby(short, (words) => some(words.all, locking)),
    );
    this.prepares = this.nearby(short, (words) =>
      some(
        words.all,
        (word) =>
          word === "malloc_device" ||
          (apis().row(word)?.dialect !== undefined &&
            does(word, "set-device", "create", "release", "allocate", "alias")),
      ),
    );
    const atomic = (word: string): boolean => does(word, "atomic") || /^atomic(_ref)?$|^fetch_/.test(word);
    this.atomics = this.across(
      DEEPEST_ATOMIC,
      () => true,
      this.nearby(
        () => true,
        (words) => some(words.all, atomic),
      ),
    );
    const spawning = (word: string): boolean =>
      word === "#omp" ||
      word === "tbb" ||
      word === "async" ||
      word === "execution" ||
      THREAD_TYPE.test(word) ||
      does(word, "spawn");
    // A container of threads that is a member shows only as `emplace_back`.
    this.spawns = memory.remember((fn: FunctionFact) =>
      some(sources.words(fn).all, (word) => spawning(word) || word === "emplace_back"),
    );
    this.guards = memory.remember(
      (fn: FunctionFact) =>
        some(sources.words(fn).all, (word) => word === "#omp" || locking(word) || does(word, "once")) ||
        calls.callees(fn).some(this.locks),
    );
  }

  private usesSycl(words: Words, fn: FunctionFact): boolean {
    return some(words.called, (word) => COMMANDS.has(word)) && this.seesSycl(fn.file);
  }

  /** True of a function if `direct` is, or is of one that it reaches within its own file. */
  private nearby(enters: Summary, direct: (words: Words, fn: FunctionFact) => boolean): Summary {
    return this.inFile(enters, (fn) => direct(this.sources.words(fn), fn));
  }

  /** One remembered answer for each depth, so that recursion cannot make an answer depend on the order of asking. */
  private across(depth: number, enters: Summary, nearby: Summary): Summary {
    if (depth === 0) return nearby;
    const below = this.across(depth - 1, enters, nearby);
    const leaves = this.inFile(enters, (fn) => {
      const callees = this.calls.callees(fn).filter(({ file }) => file !== fn.file);
      return callees.some(nearby) || callees.some(below);
    });
    return (fn) => nearby(fn) || leaves(fn);
  }

  /** It goes by names rather than by functions, since a macro may give a file thousands of overloads of a few. */
  private inFile(enters: Summary, test: Summary): Summary {
    const { calls, memory, sources } = this;
    const own = memory.remember((fn: FunctionFact) => {
      sources.outline(fn.file);
      return enters(fn) && test(fn);
    });
    const direct = memory.rememberPairs((file: string, word: string) => calls.local(file, word).some(own));
    /** The names that the functions of one name call, as a file and a word with a NUL between them. */
    const onward = memory.rememberPairs((file: string, word: string) => {
      const names = new Map<string, readonly [string, string]>();
      for (const fn of calls.local(file, word).filter(enters))
        for (const next of calls.localWords(fn)) names.set(`${fn.file}\0${next}`, [fn.file, next]);
      return names;
    });
    const byName = memory.rememberPairs((file: string, word: string) => {
      const reached = new Map<string, readonly [string, string]>([[`${file}\0${word}`, [file, word]]]);
      for (const [home, name] of reached.values()) {
        if (direct(home, name)) return true;
        onward(home, name).forEach((next, key) => reached.set(key, next));
      }
      return false;
    });
    return memory.remember(
      (fn: FunctionFact) => own(fn) || (enters(fn) && calls.localWords(fn).some((word) => byName(fn.file, word))),
    );
  }
}

function ordersWork(row: Row | undefined): boolean {
  if (!row?.dialect) return false;
  if (row.does === "create") return row.what === "event";
  return ORDERING.has(row.does) || (row.does === "allocate" && row.memory !== "device");
}

function some(words: ReadonlySet<string>, test: (word: string) => boolean): boolean {
  for (const word of words) if (test(word)) return true;
  return false;
}
