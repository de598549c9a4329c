const WINDOW = 100;
const BASE = 37n;

/**
 * The `primaryLocationLineHash` of each line of a text, by which GitHub's code scanning knows an alert again. It is
 * the value that GitHub's upload action works out itself: a hash of the 100 characters, blanks aside, that start on
 * the line, and how many lines so far have had that hash.
 */
export function lineHashes(text: string): (line: number) => string {
  const packed = `${text.replace(/\r\n?/g, "\n").replace(/[ \t]+/g, "")}\uffff`;
  const starts = [0, ...Array.from(packed.matchAll(/\n/g), ({ index }) => index + 1)];
  return (line) => {
    const window = packed.slice(starts[line]).slice(0, WINDOW);
    const count = starts.slice(0, line + 1).filter((start) => packed.startsWith(window, start)).length;
    let hash = 0n;
    for (let index = 0; index < WINDOW; index++) hash = hash * BASE + BigInt(window.charCodeAt(index) || 0);
    return `${BigInt.asUintN(64, hash).toString(16)}:${count}`;
  };
}
