import { existsSync } from "node:fs";
import { type Parsed, readJsonFile } from "./json-file";
import type { Entry } from "./pairing";
import { compareText } from "./paths";

const FIELDS = ["path", "rule", "subject", "code"];

const SCHEMA = {
  type: "object",
  required: ["version", "findings"],
  properties: {
    version: { const: 1 },
    findings: {
      type: "array",
      items: {
        type: "object",
        required: FIELDS,
        properties: Object.fromEntries(FIELDS.map((field) => [field, { type: "string" }])),
      },
    },
  },
};

export function readBaseline(path: string): Parsed<readonly Entry[]> {
  if (!existsSync(path)) {
    const start = { line: 0, column: 0 };
    const message = "This baseline does not exist. Create it with fencelint check --write-baseline.";
    return { errors: [{ place: { path, start, end: start }, message }] };
  }
  const parsed = readJsonFile<{ findings: Entry[] }>(path, SCHEMA);
  if ("errors" in parsed) return { errors: parsed.errors };
  return { value: parsed.value.findings.map((entry) => ({ ...entry, path: entry.path.replaceAll("\\", "/") })) };
}

/** One sorted line for each finding and no line numbers, so that a diff shows just what came and went. */
export function formatBaseline(entries: readonly Entry[]): string {
  const lines = entries.map((entry) => `\n    ${JSON.stringify(entry, FIELDS)}`).sort(compareText);
  return `{\n  "version": 1,\n  "findings": [${lines.join(",")}\n  ]\n}\n`;
}
