/** VS Code turns `[label](target)` in a notification into a link, and `$(name)` in a list into an icon. */
export function plainText(text: string): string {
  return text.replace(/([\]$])\(/g, "$1\u200b(");
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
