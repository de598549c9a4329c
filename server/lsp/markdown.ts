/** A lone pair of backticks is a code span to every renderer. Next to another backtick, they might disagree. */
const CODE_SPAN = /(?<!`)`[^`]+`(?!`)/;
/** No more than needed, because some editors show the backslashes. The last two would start a bare link. */
const MARKUP = /[\\`*_[\]<>#&|~$@]|:(?=\/\/)|(?<=www)\./;
const SPECIAL = new RegExp(`${CODE_SPAN.source}|${MARKUP.source}`, "gi");

/** Markdown that shows `text` as it is. Names in backticks stay code; nothing becomes a link, an image or HTML. */
export function escapeMarkdown(text: string): string {
  const oneLine = text.replace(/\s+/g, " ").trim();
  return oneLine.replace(SPECIAL, (match) => (match.length > 1 ? match : `\\${match}`));
}
