/**
 * Splits a launcher setting such as `srun --comment="a b"` into words. Quotes group, and nothing else is special:
 * no shell ever sees the result, and a backslash is part of a Windows path.
 */
export function splitCommand(command: string): string[] {
  const word = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;
  if (command.replace(word, "").trim()) throw new Error(`a quote is not closed in: ${command}`);
  return (command.match(word) ?? []).map((text) => text.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}
