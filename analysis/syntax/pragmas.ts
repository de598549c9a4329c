/** OpenMP's pragmas, each of which is one token in a function's body. */
import { lex } from "./lexer";
import { wordSet } from "./token";

const OMP_WORDS =
  wordSet(`parallel for simd sections section single master masked critical barrier task taskloop taskwait
  taskyield taskgroup atomic ordered flush target teams distribute loop data update enter exit cancel threadprivate declare`);

/** What follows `omp` in a pragma, with one space between tokens; undefined for any other pragma. */
export function ompText(pragma: string): string | undefined {
  if (!/^\s*omp\b/.test(pragma)) return undefined;
  return lex(pragma)
    .slice(1)
    .map((token) => token.text)
    .join(" ");
}

/** Parts `parallel for private ( i )` into "parallel for" and "private(i)". */
export function ompParts(text: string): { readonly directive: string; readonly clauses: string } {
  const words = text.split(" ");
  const first = words.findIndex((word) => !OMP_WORDS.has(word));
  const length = first < 0 ? words.length : Math.max(first, 1);
  const clauses = words.slice(length).join(" ");
  return { directive: words.slice(0, length).join(" "), clauses: clauses.replace(/ (?=\W)|(?<=\() /g, "") };
}
