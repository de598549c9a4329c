/** Reads functions and lines from a program's symbols and debug information, with binutils' addr2line. */
import { resolve } from "node:path";
import { Child } from "../child";
import type { Context } from "../context";

export interface Source {
  readonly function?: string;
  readonly path?: string;
  readonly line?: number;
}

/**
 * For each offset, the functions that it lies in, from the innermost inlined one outwards. A module that cannot be
 * read gives none: its sites are then named by their offsets.
 */
export async function sourcesAt(
  module: string,
  offsets: readonly string[],
  { env, signal, timeouts }: Context,
): Promise<Map<string, Source[]>> {
  const chunks: Buffer[] = [];
  const command = ["addr2line", "--addresses", "--functions", "--inlines", "--demangle", "-e", module];
  // With this variable set, it would ask a server about every library.
  const options = { env: { ...env, DEBUGINFOD_URLS: "" }, signal, onBytes: (bytes: Buffer) => chunks.push(bytes) };
  const child = new Child(command, options);
  child.send(offsets.join("\n"));
  child.closeInput();
  await child.within(timeouts.build, child.ended);

  const [, ...answers] = String(Buffer.concat(chunks)).split(/^0x[\da-f]+\n/m);
  const read = (answer = ""): Source[] =>
    [...answer.matchAll(/^(.*)\n(.*):(\d+|\?).*\n/gm)].map(([, name, path = "", line]) => ({
      ...(name !== "??" && { function: name }),
      ...(Number(line) > 0 && { path: resolve(path), line: Number(line) }),
    }));
  return new Map(offsets.map((offset, index) => [offset, read(answers[index])]));
}
