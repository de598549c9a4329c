/** Which files the analysis reads, by name. */
const UNIT = /\.(c|cc|cpp|cxx|c\+\+|cu|hip)$/i;
const HEADER = /\.(h|hh|hpp|hxx|h\+\+|cuh|inc|inl|ipp|tpp|tcc)$/i;
const BUILD =
  /(^|\/)((gnu)?makefile[^/]*|cmakelists\.txt|meson\.build|compile_commands\.json|cmake(user)?presets\.json|setup\.py|pyproject\.toml)$|\.(cmake|mk|rsp|bazel|bazelrc|bzl|vcxproj|props)$/i;
const BAZEL_PACKAGE = /(^|\/)BUILD$/;
const CYTHON = /\.(pyx|pxd|pxi)$/i;

/** A file that is given to a compiler. */
export function isUnit(path: string): boolean {
  return UNIT.test(path);
}

export function isSource(path: string): boolean {
  return UNIT.test(path) || HEADER.test(path);
}

export function isCython(path: string): boolean {
  return CYTHON.test(path);
}

/** A file that is kept as text, because it says how the sources are built or bound to Python. */
export function isBuildFile(path: string): boolean {
  return !isSource(path) && (BUILD.test(path) || BAZEL_PACKAGE.test(path) || isCython(path));
}

/** A unit may reach the header of its own name only through one that the build generates. */
export function isOwnHeader(header: string, unit: string): boolean {
  const stem = unit.slice(0, unit.lastIndexOf(".") + 1);
  return header.startsWith(stem) && !header.includes(".", stem.length) && isUnit(unit) && !isUnit(header);
}
