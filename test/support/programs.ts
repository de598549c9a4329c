import { Program } from "../../analysis/program/program";
import { DEFAULT_SETTINGS } from "../../analysis/settings";
import { storeOf } from "./sources";

/** A program of these files; a lone text is "a.cu". */
export function programOf(files, settings = {}) {
  const { store, memory } = storeOf(files);
  const program = new Program(store, memory);
  program.configure({ ...DEFAULT_SETTINGS, ...settings });
  return program;
}

/** The first definition of a name, which may be qualified. */
export function functionNamed({ sources }, name) {
  const all = sources.paths().flatMap((path) => sources.outline(path).functions);
  return all.find((fn) => fn.bodyAt && `::${[...fn.scope, fn.name].join("::")}`.endsWith(`::${name}`));
}
