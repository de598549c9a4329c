/** Markdown that shows `text` as it is. Names in backticks stay code; nothing becomes a link, an image or HTML. */
export function escapeMarkdown(text: string): string {
  const oneLine = text.replace(/\s+/g, " ").trim();
  // A lone pair of backticks is a code span to every renderer. Next to another backtick, they might disagree.
  return oneLine.replace(/(?<!`)`[^`]+`(?!`)|[!-/:-@[-`{-~]/g, (match) => (match.length > 1 ? match : `\\${match}`));
}
