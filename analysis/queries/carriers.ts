/** The names under which a project's code has a stream, read from declarations alone. */
import { STREAM_TYPE } from "../apis/gpu";
import type { Type } from "../facts/code";
import type { FunctionFact, VariableFact } from "../facts/outline";
import { converts } from "../flow/wrappers";
import type { Program } from "../program/program";

const VENDORS_TYPES = [
  "cudaStream_t",
  "hipStream_t",
  "CUstream",
  "cuda_stream",
  "cuda_stream_view",
  "stream_ref",
  "CUDAStream",
];

export interface StreamNames {
  /** The stream types, their aliases, and the classes that wrap one. */
  readonly types: ReadonlySet<string>;
  /** The globals of those types, and the functions that return one. */
  readonly values: ReadonlySet<string>;
  readonly fields: ReadonlySet<string>;
  /** The classes that hold a stream, or that an accessor gets one from, with the name of that field or accessor. */
  readonly carriers: ReadonlyMap<string, string>;
  /** The functions with a stream among their parameters, and whether a call may leave that out. */
  readonly takers: ReadonlyMap<string, boolean>;
}

export class Carriers {
  readonly names: () => StreamNames;

  constructor(program: Program) {
    const names = program.memory.remember(() => findNames(program));
    this.names = (): StreamNames => names(true);
  }
}

/** A C interface that hides the GPU's headers passes `void* stream`. */
export function isUntypedStream(name: string, type: Type): boolean {
  return type.name === "void" && type.pointers === 1 && /stream$/i.test(name);
}

function findNames({ products, sources }: Program): StreamNames {
  const types = new Set(VENDORS_TYPES);
  const carriers = new Map<string, string>();
  const takers = new Map<string, boolean>();
  const [values, fields] = [new Set<string>(), new Set<string>()];
  const addVariable = ({ name, owner, type }: VariableFact): void => {
    (owner ? fields : values).add(name);
    if (!owner) return;
    const wraps = !type.array && (/stream/i.test(owner.name) || (converts(owner) && owner.fields.length <= 2));
    if (wraps && STREAM_TYPE.test(type.name)) types.add(owner.name);
    else carriers.set(owner.name, name);
  };
  const addAccessor = ({ name, owner, params }: FunctionFact): void => {
    values.add(name);
    const from = params.length === 0 ? owner : params.find(({ type }) => type.reference || type.pointers > 0)?.type;
    if (from && params.length <= 1 && !/^(void|char)$/.test(from.name) && !carriers.has(from.name))
      carriers.set(from.name, name);
  };
  for (const type of types) {
    for (const { aliases, variables, functions } of sources
      .filesMentioning(type)
      .filter((file) => !products.isVendored(file))
      .map((file) => sources.outline(file))) {
      for (const alias of aliases) if (alias.type.name === type) types.add(alias.name);
      for (const variable of variables)
        if ([variable.type, ...variable.type.args].some(({ name }) => name === type)) addVariable(variable);
      for (const fn of functions) {
        if (fn.returns.name === type && !fn.name.startsWith("operator")) addAccessor(fn);
        const param = fn.params.find((param) => param.type.name === type || isUntypedStream(param.name, param.type));
        if (param && !takers.get(fn.name)) takers.set(fn.name, param.defaultAt !== undefined);
      }
    }
  }
  for (const type of types) carriers.delete(type);
  return { types, values, fields, carriers, takers };
}
