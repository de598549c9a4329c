/** A text without its comments, for the quick patterns that decide what is worth reading. */
import { commentEnd, isWordChar, literalEnd } from "./chars";

const OPENING = /\/[/*]|["']/g;

/** Each comment becomes one space. Literals stay. */
export class Uncommented {
  readonly text: string;
  /** For each comment, where the code after it starts: here, and in the original. */
  private readonly resumes: number[] = [];
  private readonly origins: number[] = [];

  constructor(original: string) {
    const parts: string[] = [];
    let [from, length] = [0, 0];
    OPENING.lastIndex = 0;
    while (OPENING.test(original)) {
      const last = OPENING.lastIndex - 1;
      const mark = original.charAt(last);
      if (mark === '"' || mark === "'") {
        if (mark === '"' || !separatesDigits(original, last)) OPENING.lastIndex = literalEnd(original, last);
        continue;
      }
      parts.push(original.slice(from, last - 1));
      length += last - from;
      OPENING.lastIndex = from = commentEnd(original, last - 1);
      this.resumes.push(length);
      this.origins.push(from);
    }
    this.text = from === 0 ? original : [...parts, original.slice(from)].join(" ");
  }

  /** Where an offset of `text` is in the original. */
  origin(offset: number): number {
    let [low, high] = [0, this.resumes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.resumes[middle] ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    return offset - (this.resumes[low - 1] ?? 0) + (this.origins[low - 1] ?? 0);
  }
}

export function uncommented(text: string): string {
  return new Uncommented(text).text;
}

/** As in `1'000`, unlike `L'x'`. */
function separatesDigits(text: string, at: number): boolean {
  return isWordChar(text.charCodeAt(at - 1)) && !/(?:^|[^\w'])(?:u8|[uUL])$/.test(text.slice(Math.max(0, at - 3), at));
}
