/** Trims demangled C++ names to the parts that a fix or a rebuild leaves alone. */

/** `name` at the same length, with brackets and what they hold blanked out. */
function outline(name: string): string {
  const blanked = name.replace(/<[^<>]*>|\([^()]*\)|\{[^{}]*\}|\[[^[\]]*\]/g, (text) => "\0".repeat(text.length));
  return blanked === name ? name : outline(blanked);
}

/** "void ns::scale<float>(float*, int) const" gives "ns::scale<float>". */
export function withoutSignature(name: string): string {
  const whole = name.replace(/( const| \[clone [^\]]*\])+$/, "");
  let end = whole.length;
  if (whole.endsWith(")") && !whole.endsWith("operator()")) {
    let depth = 0;
    do depth += { ")": 1, "(": -1 }[whole.charAt(--end)] ?? 0;
    while (depth > 0 && end > 0);
  }
  const head = whole.slice(0, end);
  return head.slice(outline(head).lastIndexOf(" ") + 1);
}

/** "scale" for the same. Debug information has no more than this for some functions. */
export function shortName(name: string): string {
  return outline(withoutSignature(name)).replaceAll("\0", "").split("::").at(-1) ?? "";
}
