import { Ajv, type DefinedError, type SchemaObject } from "ajv";
import {
  type Node,
  type ParseError,
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { Lines } from "../../analysis/facts/lines";
import { readText } from "./read";
import type { SetupError } from "./report";
import { didYouMean } from "./rule-names";

/** `salvaged` is what remains once the faulty parts are dropped, if that is valid. */
export type Parsed<T> = { readonly value: T } | { readonly errors: readonly SetupError[]; readonly salvaged?: T };

interface Fault {
  readonly at: Pick<Node, "offset" | "length" | "parent">;
  readonly message: string;
}

const START = { offset: 0, length: 0 };
const FORMAT_VERSION = 1;

/** Reads JSON with comments, in any encoding, and holds it to a schema. An empty file is an empty object. */
export function readJsonFile<T>(path: string, schema: SchemaObject): Parsed<T> {
  const file = readText(path);
  const text = "text" in file ? file.text : "";
  const fail = (faults: readonly Fault[], salvaged?: T): Parsed<T> => {
    const lines = new Lines(text);
    const errors = faults
      .toSorted((a, b) => a.at.offset - b.at.offset)
      .map(({ at, message }) => ({
        place: { path, start: lines.position(at.offset), end: lines.position(at.offset + at.length) },
        message,
      }));
    return { errors, salvaged };
  };
  if ("reason" in file) return fail([{ at: START, message: `This file is unusable (${file.reason}).` }]);

  try {
    const syntax: ParseError[] = [];
    const options = { allowTrailingComma: true, allowEmptyContent: true };
    const tree = parseTree(text, syntax, options) ?? { type: "object", children: [], ...START };
    const check = validator(schema);
    const faults = syntax[0]
      ? [syntaxFault(syntax[0], text)]
      : (newerVersion(tree) ?? [...repeatedKeys(tree), ...check(tree)]);
    if (faults.length === 0) return { value: getNodeValue(tree) as T };
    return fail(faults, dropFaults(tree, check) ? (getNodeValue(tree) as T) : undefined);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return fail([{ at: START, message: "This file is nested too deeply." }]);
  }
}

function syntaxFault(error: ParseError, text: string): Fault {
  const name = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
  const found = text.slice(error.offset, error.offset + Math.min(error.length, 40));
  const conflict = /^(<{7}|={7}|>{7})/.test(found);
  const cause = conflict ? "a merge conflict is unresolved" : `${name.toLowerCase()} at ${found || "the end"}`;
  return { at: error, message: `This is not valid JSON: ${cause}.` };
}

function newerVersion(tree: Node): Fault[] | undefined {
  const at = findNodeAtLocation(tree, ["version"]);
  if (at?.type !== "number" || Number(at.value) <= FORMAT_VERSION) return undefined;
  return [{ at, message: `Format version ${String(at.value)} needs a newer fencelint. This one reads version 1.` }];
}

/** JSON lets the last of two equal keys win in silence. */
function repeatedKeys(node: Node): Fault[] {
  const children = node.children ?? [];
  const keys = node.type === "object" ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  const seen = new Set<unknown>();
  const repeated = keys.filter((key) => seen.size === seen.add(key.value).size);
  return [
    ...repeated.map((at) => ({ at, message: `The key "${String(at.value)}" is given twice.` })),
    ...children.flatMap(repeatedKeys),
  ];
}

/** Takes keys and items out of the tree until the rest is valid. False if it never is. */
function dropFaults(tree: Node, check: (tree: Node) => Fault[]): boolean {
  for (let faults; (faults = check(tree)).length > 0;) {
    for (const { at } of faults) {
      const member = at.parent?.type === "property" ? at.parent : at;
      const siblings = member.parent?.children;
      if (!siblings) return false;
      const index = siblings.findIndex((sibling) => sibling === member);
      if (index >= 0) siblings.splice(index, 1);
    }
  }
  return true;
}

function validator(schema: SchemaObject): (tree: Node) => Fault[] {
  // The schemas are the product's own and tested, so start-up need not pay for checking or optimising them.
  const ajv = new Ajv({
    allErrors: true,
    verbose: true,
    strict: false,
    meta: false,
    validateSchema: false,
    code: { optimize: false },
  });
  const validate = ajv.compile(schema);
  return (tree) => {
    validate(getNodeValue(tree));
    return ((validate.errors ?? []) as DefinedError[]).flatMap((error) => explain(error, tree) ?? []);
  };
}

function explain(error: DefinedError, tree: Node): Fault | undefined {
  const steps = error.instancePath.split("/").slice(1);
  const keys = steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  const at = keys.reduce((node, key) => child(node, key) ?? node, tree);
  const name = keys.length > 0 ? `"${keys.join(".").replace(/\.(\d+)\b/g, "[$1]")}"` : "The file";
  const keyNode = (key: string): Node => child(at, key)?.parent?.children?.[0] ?? at;
  switch (error.keyword) {
    case "if":
    case "pattern":
      return undefined; // Another error says the same more exactly.
    case "additionalProperties": {
      const key = error.params.additionalProperty;
      const valid = Object.keys(error.parentSchema?.properties as object);
      return { at: keyNode(key), message: `Unknown key "${key}". ${didYouMean(key, valid)}` };
    }
    case "propertyNames":
      return { at: keyNode(error.params.propertyName), message: `"${error.params.propertyName}" is not a macro name.` };
    case "required":
      return { at, message: `${name} needs the key "${error.params.missingProperty}".` };
    case "enum": {
      const valid = error.params.allowedValues as string[];
      const hint = typeof error.data === "string" ? ` ${didYouMean(error.data, valid)}` : "";
      return { at, message: `${name} must be one of ${valid.join(", ")}.${hint}` };
    }
    case "const":
      return { at, message: `${name} must be ${JSON.stringify(error.params.allowedValue)}.` };
    case "type": {
      const types = [error.params.type].flat().map((type) => `${/^[aio]/.test(type) ? "an" : "a"} ${type}`);
      return { at, message: `${name} must be ${types.join(" or ")}.` };
    }
    case "minItems":
    case "minLength":
      return { at, message: `${name} must not be empty.` };
    default:
      return { at, message: `${name} ${error.message ?? "is wrong"}.` };
  }
}

function child(node: Node, key: string): Node | undefined {
  return findNodeAtLocation(node, [node.type === "array" ? Number(key) : key]);
}
