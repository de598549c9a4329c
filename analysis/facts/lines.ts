/** Zero-based; `column` counts UTF-16 units. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** Converts between offsets and positions in one text. A line ends at LF, CRLF or a lone CR. */
export class Lines {
  private readonly starts: number[] = [0];
  private readonly ends = /\r\n?|\n/g;
  private complete = false;

  constructor(private readonly text: string) {}

  /** Lines are found as far as they are asked for. False at the end of the text. */
  private findNext(): boolean {
    this.complete ||= !this.ends.test(this.text);
    if (!this.complete) this.starts.push(this.ends.lastIndex);
    return !this.complete;
  }

  position(offset: number): Position {
    while (this.ends.lastIndex <= offset && this.findNext());
    let low = 0;
    let high = this.starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.start(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low, column: offset - this.start(low) };
  }

  /** Where a line starts; the end of the text for a line past the last. */
  start(line: number): number {
    while (this.starts.length <= line && this.findNext());
    return this.starts[line] ?? this.text.length;
  }

  /** A line without its line end. */
  line(line: number): string {
    return this.text.slice(this.start(line), this.start(line + 1)).replace(/[\r\n]+$/, "");
  }
}
