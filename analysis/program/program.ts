import { Apis } from "../apis";
import { PER_THREAD_MACROS } from "../apis/gpu";
import { createBuilds } from "../build";
import type { Builds } from "../build/builds";
import { Lines } from "../facts/lines";
import { Cell, type Memory } from "../facts/memory";
import type { FunctionFact } from "../facts/outline";
import type { Sources } from "../facts/sources";
import type { Range } from "../facts/span";
import { Steady } from "../facts/steady";
import { nameOf } from "../paths";
import { DEFAULT_SETTINGS, type Settings } from "../settings";
import { uncommented } from "../syntax/uncommented";
import { Bindings } from "./bindings";
import { Calls } from "./calls";
import { Entries } from "./entries";
import { Names } from "./names";
import { Overloads } from "./overloads";
import { Products } from "./products";
import { Reach } from "./reach";
import { References } from "./references";
import { Slots } from "./slots";
import { Types } from "./types";

/** The facts of all files, linked. Everything is worked out on demand and remembered until its inputs change. */
export class Program {
  /** For answers that rest on much and seldom change. It must be settled between an edit and the next question. */
  readonly steady: Steady;
  readonly builds: Builds;
  readonly names: Names;
  readonly types: Types;
  readonly slots: Slots;
  readonly overloads: Overloads;
  readonly calls: Calls;
  readonly products: Products;
  readonly bindings: Bindings;
  readonly reach: Reach;
  readonly entries: Entries;
  readonly lines: (file: string) => Lines;
  /** Whether the default stream is one for each thread in the code of this file. */
  readonly perThreadDefaultStream: (file: string) => boolean;

  private readonly configuration = new Cell();
  private readonly services = new Map<unknown, unknown>();
  private current = { settings: DEFAULT_SETTINGS, apis: new Apis([]) };

  constructor(
    readonly sources: Sources,
    readonly memory: Memory,
  ) {
    const apis = (): Apis => this.apis;
    this.steady = new Steady(memory);
    this.builds = createBuilds(sources, memory);
    this.names = new Names(sources, memory, this.steady);
    this.types = new Types(sources, this.names, memory);
    this.slots = new Slots(sources, this.names, this.types, memory);
    this.overloads = new Overloads(sources, this.names, this.types, memory);
    const references = new References(sources, this.names, this.types, this.overloads, memory);
    this.calls = new Calls(sources, this.names, this.types, this.slots, references, apis, memory);
    this.reach = new Reach(sources, this.calls, apis, memory, this.steady);
    this.products = new Products(sources, this.names, this.builds, memory);
    this.bindings = new Bindings(sources, this.calls, memory);
    this.entries = new Entries(this, memory);
    this.lines = memory.remember((file: string) => new Lines(sources.text(file) ?? ""));
    this.perThreadDefaultStream = memory.remember((file: string) => this.readDefaultStream(file));
  }

  get settings(): Settings {
    this.memory.read(this.configuration);
    return this.current.settings;
  }

  get apis(): Apis {
    this.memory.read(this.configuration);
    return this.current.apis;
  }

  configure(settings: Settings): void {
    this.current = { settings, apis: new Apis(settings.models) };
    this.memory.changed(this.configuration);
  }

  /** The one instance of an analysis that several rules share. */
  shared<T>(Service: new (program: Program) => T): T {
    if (!this.services.has(Service)) this.services.set(Service, new Service(this));
    return this.services.get(Service) as T;
  }

  /** The source text of a range. */
  spelling(at: Range): string {
    return (this.sources.text(at.file) ?? "").slice(at.start, at.end);
  }

  /** The code of a function's body as written, without comments. */
  bodyText({ bodyAt }: FunctionFact): string {
    return bodyAt ? uncommented(this.spelling(bodyAt.macro ?? bodyAt)) : "";
  }

  /** "on line 11", or "in fir.cu on line 11" when seen from another file. */
  where(at: Range, from: Range): string {
    const line = `on line ${this.lines(at.file).position(at.start).line + 1}`;
    return at.file === from.file ? line : `in ${nameOf(at.file)} ${line}`;
  }

  private readDefaultStream(file: string): boolean {
    const { perThreadDefaultStream, macros } = this.settings;
    if (perThreadDefaultStream !== undefined) return perThreadDefaultStream;
    const definedInSource = (macro: string): boolean =>
      this.sources
        .filesDefining("macro", macro)
        .some(
          (home) =>
            (this.sources.visibleFrom(file).has(home) || this.sources.visibleFrom(home).has(file)) &&
            this.sources.directives(home).macros.some(({ name }) => name === macro),
        );
    if (PER_THREAD_MACROS.some((macro) => macros[macro] !== false && (macro in macros || definedInSource(macro))))
      return true;
    return this.builds.perThreadDefaultStream(file) !== undefined;
  }
}
