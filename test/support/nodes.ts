/** Every statement, expression, type and variable in some facts. */
export function* nodesOf(value) {
  const stack = [value];
  while (stack.length > 0) {
    const node = stack.pop();
    if (node.at?.file) yield node;
    for (const [key, child] of Object.entries(node))
      if (child && typeof child === "object" && key !== "owner") stack.push(child);
  }
}
