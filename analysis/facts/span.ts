/** A stretch of one file's text as the user wrote it, in UTF-16 offsets. `end` is exclusive. */
export interface Range {
  readonly file: string;
  readonly start: number;
  readonly end: number;
}

/**
 * Where a piece of code is. Code written in the file, a macro's arguments included, has its own range. Code that
 * comes out of a macro's body has the range of the outermost invocation, and `macro` says where it is spelled.
 */
export interface Span extends Range {
  readonly macro?: Range & { readonly name: string };
}

/** Something that was left out of the analysis, and why. */
export interface Skip {
  readonly file: string;
  readonly reason: string;
}

/** One string for each place, for use as a map key. */
export function spanKey(span: Span): string {
  return `${span.file}:${span.start}${span.macro ? `:${span.macro.start}` : ""}`;
}

/** Where a piece of code is typed: in its macro's body, if it comes out of one. */
export function spelling(span: Span): Range {
  const { file, start, end } = span.macro ?? span;
  return { file, start, end };
}

export function contains(outer: Range, inner: Range): boolean {
  return outer.file === inner.file && outer.start <= inner.start && inner.end <= outer.end;
}
