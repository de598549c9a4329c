import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { extname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { Lines } from "../../analysis/facts/lines";
import { createChecker } from "../../rules/checker";
import { grammar } from "./grammar";

export const RULES_FOLDER = fileURLToPath(new URL("../../rules/", import.meta.url));

const MARKER = /\/\/ (expect|allow|note|miss): ([a-z-]+)|\/\* (expect|allow|note|miss): ([a-z-]+) \*\//;

let loaded;

/**
 * A case is a file or a folder under rules/RULE/cases. `expect: RULE` marks a line that must get an error or a
 * warning, `allow` one that may, `note` one that must get a note, and `miss` a hazard that is known not to be found.
 */
export function loadCases() {
  return (loaded ??= readdirSync(RULES_FOLDER)
    .filter((rule) => existsSync(join(RULES_FOLDER, rule, "cases")))
    .flatMap((rule) => readdirSync(join(RULES_FOLDER, rule, "cases")).map((name) => loadCase(rule, name))));
}

function loadCase(rule, name) {
  const source = join(RULES_FOLDER, rule, "cases", name);
  const paths = statSync(source).isFile()
    ? [[source, `input${extname(name)}`]]
    : readdirSync(source, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name))
        .map((path) => [path, relative(source, path).replaceAll("\\", "/")]);
  const marks = [];
  const files = {};
  for (const [from, path] of paths) {
    const lines = readFileSync(from, "utf8").split("\n");
    lines.forEach((text, index) => {
      const found = MARKER.exec(text);
      if (found) marks.push({ kind: found[1] ?? found[3], place: `${found[2] ?? found[4]} ${path}:${index + 1}` });
    });
    files[path] = lines.map((text) => text.replace(MARKER, "")).join("\n");
  }
  return { id: `${rule}/${name}`, rule, files, marks };
}

export async function checkerWith(files, settings, options) {
  const checker = await createChecker(grammar, settings, options);
  for (const [path, text] of Object.entries(files)) checker.setFile(path, text);
  return checker;
}

/** "RULE path:line" */
export function placeOf(checker, { rule, at }) {
  return `${rule} ${at.file}:${new Lines(checker.text(at.file)).position(at.start).line + 1}`;
}

/** The places of the errors and warnings. */
export function flagged(checker) {
  const failing = checker.check().findings.filter(({ severity }) => severity !== "note");
  return [...new Set(failing.map((finding) => placeOf(checker, finding)))].sort();
}

/** All that a check gives but the fixes, to compare with another check's. */
export function outcomeOf(checker) {
  const { findings, skipped } = checker.check();
  return { findings: findings.map((finding) => ({ ...finding, fixes: undefined })), skipped };
}
