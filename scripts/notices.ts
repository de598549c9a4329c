import { readFileSync, readdirSync } from "node:fs";
import { packagePath } from "../server/workspace/assets";

/** The licence of each package that one of these files, relative to the project's root, belongs to. */
export function notices(files: readonly string[]): string {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const sections = new Set([...folders].map(notice).sort());
  return (
    ["The files in this folder contain the following software.", ...sections].join(`\n\n${"=".repeat(80)}\n`) + "\n"
  );
}

function notice(folder: string): string {
  const read = (file: string): string => readFileSync(packagePath(folder, file), "utf8");
  const { name, version } = JSON.parse(read("package.json")) as { name: string; version: string };
  const licences = readdirSync(packagePath(folder)).filter((file) =>
    /^(licen[cs]e|copying|thirdpartynotices)/i.test(file),
  );
  if (licences.length === 0) throw new Error(`${name} is bundled, but has no licence file`);
  return [`${name} ${version}`, ...licences.map((file) => read(file).trim())].join("\n\n");
}
