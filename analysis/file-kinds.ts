/** Which files the analysis reads, by name. */
const UNIT = /\.(c|cc|cpp|cxx|c\+\+|cu|hip)$/i;
const HEADER = /\.(h|hh|hpp|hxx|h\+\+|cuh|inc|inl|ipp|tpp|tcc)$/i;
const BUILD = /(^|\/)((gnu)?makefile[^/]*|cmakelists\.txt|meson\.build|compile_commands\.json)$|\.(cmake|mk)$/i;

/** A file that is given to a compiler. */
export function isUnit(path: string): boolean {
  return UNIT.test(path);
}

export function isSource(path: string): boolean {
  return UNIT.test(path) || HEADER.test(path);
}

export function isBuildFile(path: string): boolean {
  return !isSource(path) && BUILD.test(path);
}
