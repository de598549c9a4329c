import { readFileSync } from "node:fs";
import { format, resolveConfig } from "prettier";
import { packagePath } from "../server/workspace/assets";
import { CONFIG_KEYS, CONFIG_SCHEMA, EFFECTS } from "../server/workspace/config-schema";
import { RULE_SUMMARIES, UNUSED_SUPPRESSION } from "../server/workspace/rule-names";

/** What each file with generated parts should hold, by its path. */
export async function generatedFiles(): Promise<Map<string, string>> {
  const texts = {
    "schema/fencelint.schema.json": JSON.stringify(CONFIG_SCHEMA),
    "docs/rules.md": withTables("docs/rules.md", { rules: ruleRows() }),
    "docs/configuration.md": withTables("docs/configuration.md", { keys: keyRows(), effects: effectRows() }),
  };
  const files = new Map<string, string>();
  for (const [name, text] of Object.entries(texts)) {
    const filepath = packagePath(name);
    files.set(filepath, await format(text, { ...(await resolveConfig(filepath)), filepath }));
  }
  return files;
}

type Rows = readonly (readonly string[])[];

/** A page with each table put between its `<!-- generated: NAME -->` and `<!-- end -->`. */
function withTables(page: string, tables: Readonly<Record<string, Rows>>): string {
  return Object.entries(tables).reduce(
    (text, [name, [head = [], ...body]]) => {
      const slot = new RegExp(`(?<=<!-- generated: ${name} -->)[^]*?(?=<!-- end -->)`);
      if (!slot.test(text)) throw new Error(`${page} has no place for the table "${name}"`);
      const lines = [head, head.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`);
      return text.replace(slot, () => `\n\n${lines.join("\n")}\n\n`);
    },
    readFileSync(packagePath(page), "utf8"),
  );
}

function ruleRows(): Rows {
  const page = (rule: string): string =>
    rule === UNUSED_SUPPRESSION ? `notes/${rule}.md` : `../rules/${rule}/README.md`;
  return [
    ["Rule", "What it finds"],
    ...[...RULE_SUMMARIES].map(([rule, summary]) => [`[\`${rule}\`](${page(rule)})`, summary]),
  ];
}

function keyRows(): Rows {
  const rows = Object.entries(CONFIG_KEYS).map(([key, schema]) => [
    `\`${key}\``,
    "default" in schema ? `\`${JSON.stringify(schema.default)}\`` : "",
    schema.description,
  ]);
  return [["Key", "Default", "Meaning"], ...rows];
}

function effectRows(): Rows {
  const list = (names: readonly string[] = []): string => names.map((name) => `\`${name}\``).join(", ");
  const rows = Object.entries(EFFECTS).map(([effect, { description, required, optional }]) => [
    `\`${effect}\``,
    list(required),
    list(optional),
    description,
  ]);
  return [["Effect", "Needs", "May have", "Meaning"], ...rows];
}
