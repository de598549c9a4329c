import type { SchemaObject } from "ajv";
import type { Model } from "../../analysis/settings";
import { LEVELS } from "./config";
import { RULE_SUMMARIES } from "./rule-names";

interface Effect {
  readonly description: string;
  readonly required: readonly string[];
  readonly optional?: readonly string[];
}

/** The argument positions that each kind of model takes. */
export const EFFECTS: Readonly<Record<Model["effect"], Effect>> = {
  "copy-to-symbol": {
    description: "Copies host data to a device symbol.",
    required: ["symbol", "source"],
    optional: ["stream"],
  },
  "copy-async": {
    description: "Starts a copy and returns before it ends.",
    required: ["target", "source"],
    optional: ["stream"],
  },
  launch: { description: "Launches a kernel.", required: ["kernel"], optional: ["stream"] },
  "record-event": { description: "Records an event.", required: ["event"], optional: ["stream"] },
  "wait-event": {
    description: "Makes a stream wait for an event, or the host if no stream is given.",
    required: ["event"],
    optional: ["stream"],
  },
  "wait-stream": { description: "Makes the host wait for a stream.", required: ["stream"] },
  "wait-device": { description: "Makes the host wait for the whole device.", required: [] },
  lock: { description: "Takes a lock.", required: ["mutex"] },
  unlock: { description: "Releases a lock.", required: ["mutex"] },
  "lock-guard": { description: "A class that holds the lock it is built from until its scope ends.", required: [] },
  "allocate-pinned": {
    description: "Allocates pinned host memory, and returns it if no target is given.",
    required: [],
    optional: ["target"],
  },
  release: { description: "Frees a host buffer, or returns it to a pool.", required: ["target"] },
};

function closed(properties: Record<string, SchemaObject>, required: readonly string[] = []): SchemaObject {
  return { type: "object", properties, ...(required.length > 0 && { required }), additionalProperties: false };
}

function model([effect, { description, required, optional = [] }]: [string, Effect]): SchemaObject {
  const positions = [...required, ...optional].map((role): [string, SchemaObject] => [
    role,
    { description: `Which argument is the ${role}. The first is 1.`, type: "integer", minimum: 1 },
  ]);
  const name = { description: "The function or class. It may be qualified.", type: "string", minLength: 1 };
  const properties = { name, effect: { description, const: effect }, ...Object.fromEntries(positions) };
  return closed(properties, ["name", "effect", ...required]);
}

const text = { type: "string", minLength: 1 };
const globs = { type: "array", items: text };
const levels = closed(
  Object.fromEntries([...RULE_SUMMARIES].map(([rule, description]) => [rule, { description, enum: LEVELS }])),
);

export const CONFIG_KEYS = {
  $schema: { description: "Where an editor finds this file's schema. fencelint does not read it.", type: "string" },
  version: { description: "The version of this format.", const: 1, default: 1 },
  include: {
    description: "Report only on the files that these globs match. The others are still read, as context.",
    ...globs,
    minItems: 1,
    default: ["**"],
  },
  exclude: { description: "Files and folders that are not read at all, as globs.", ...globs, default: [] },
  rules: { description: "The severity of each rule: error, warning, note or off.", ...levels, default: {} },
  overrides: {
    description: "Severities for some files or folders. The last entry that matches wins.",
    type: "array",
    items: closed({ files: globs, rules: levels }, ["files", "rules"]),
    default: [],
  },
  concurrentExports: {
    description:
      "Whether outside code calls exported functions from several threads at once. Without it, the project's own signs decide between a warning and a note.",
    type: "boolean",
  },
  macros: {
    description: "Macros known to be set (true, a number or a string) or unset (false).",
    type: "object",
    propertyNames: { pattern: "^[A-Za-z_$][A-Za-z0-9_$]*$" },
    additionalProperties: { type: ["boolean", "number", "string"] },
    default: {},
  },
  perThreadDefaultStream: {
    description: "Whether each thread has its own default stream. Without it, the sources and build files decide.",
    type: "boolean",
  },
  compileCommands: { description: "The path of compile_commands.json, or of its folder.", ...text },
  baseline: { description: "The path of the baseline: known findings that are not reported.", ...text },
  models: {
    description: "What functions and classes do when their source is not in the project.",
    type: "array",
    items: {
      type: "object",
      properties: { effect: { enum: Object.keys(EFFECTS) } },
      required: ["effect"],
      allOf: Object.entries(EFFECTS).map((entry) => ({
        if: { properties: { effect: { const: entry[0] } }, required: ["effect"] },
        then: model(entry),
      })),
    },
    default: [],
  },
} satisfies Record<string, SchemaObject>;

export const CONFIG_SCHEMA: SchemaObject = {
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "fencelint.json",
  allowComments: true,
  allowTrailingCommas: true,
  ...closed(CONFIG_KEYS),
};
