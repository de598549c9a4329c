import { nameOf } from "../paths";

export type System = "database" | "make" | "cmake" | "meson";

/** The reader that starts from a build file, if there is one. */
export function systemOf(file: string): System | undefined {
  const name = nameOf(file);
  if (name.endsWith(".json")) return /^cmake(user)?presets\.json$/i.test(name) ? undefined : "database";
  if (name === "CMakeLists.txt") return "cmake";
  if (name === "meson.build") return "meson";
  return /^(gnu)?makefile|\.mk$/i.test(name) ? "make" : undefined;
}

/** Whether a reader takes in a build file, if only through an include. The others are just searched. */
export function isInterpreted(file: string): boolean {
  return systemOf(file) !== undefined || file.endsWith(".cmake");
}
