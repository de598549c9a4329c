import { Memory } from "../../analysis/facts/memory";
import { SourceStore } from "../../analysis/facts/source-store";
import { loadParser } from "../../analysis/syntax/parser";
import { grammar } from "./grammar";

export const parser = await loadParser(grammar);

/** A store that holds these files; a lone text is "a.cu". */
export function storeOf(files, options = {}) {
  const memory = new Memory();
  const store = new SourceStore(memory, parser, options);
  for (const [path, text] of Object.entries(typeof files === "string" ? { "a.cu": files } : files))
    store.setFile(path, text);
  return { store, memory };
}

const list = (items, show) => items.map((item) => show(item)).join(", ");
const angled = (args) => (args.length > 0 ? `<${list(args, showType)}>` : "");

export function showType(type) {
  const name = [...type.scope, type.name].join("::") + angled(type.args);
  return `${type.constant ? "const " : ""}${name}${"*".repeat(type.pointers)}${type.reference ? "&" : ""}${type.array ? "[]" : ""}`;
}

export function showLocal(local) {
  return `${[...local.specifiers, showType(local.type), local.name].join(" ").trim()}${local.init ? ` = ${show(local.init)}` : ""}`;
}

const SHOW = {
  name: (e) => [...e.scope, e.name].join("::") + angled(e.args),
  call: (e) => `${show(e.callee)}${e.launch ? `<<<${list(e.launch, show)}>>>` : ""}(${list(e.args, show)})`,
  list: (e) =>
    `${e.type ? showType(e.type) : ""}{${list(e.items, (item) => (item.field ? `${item.field}: ` : "") + show(item.value))}}`,
  lambda: (e) =>
    `${e.device ? "device " : ""}[${list(e.captures, showLocal)}](${list(e.params, showLocal)}) ${show(e.body)}`,
  literal: (e) => JSON.stringify(e.value),
  member: (e) => `${show(e.object)}${e.arrow ? "->" : "."}${e.name}`,
  index: (e) => `${show(e.object)}[${show(e.index)}]`,
  unary: (e) => `(${e.op}${show(e.operand)})`,
  binary: (e) => `(${show(e.left)} ${e.op} ${show(e.right)})`,
  assign: (e) => `${show(e.target)} ${e.op} ${show(e.value)}`,
  choice: (e) => `(${show(e.test)} ? ${show(e.then)} : ${show(e.otherwise)})`,
  cast: (e) => `cast<${showType(e.type)}>(${show(e.operand)})`,
  new: (e) => `new ${show(e.value)}`,
  delete: (e) => `delete ${show(e.operand)}`,
  size: (e) => `size(${list(e.names, show)})`,
  config: (e) => `#${e.condition}`,
  statements: (e) => `(${show(e.body)})`,
  unknown: (e) => `?(${list(e.parts, show)})`,
  block: (s) => [s.scoped ? "{" : "[", ...s.body.map((each) => show(each)), s.scoped ? "}" : "]"].join(" "),
  loop: (s) => {
    const head = s.each
      ? `${showLocal(s.each.variable)} : ${show(s.each.range)}`
      : `${show(s.init) || ";"} ${show(s.test)}; ${show(s.step)}`;
    return `${s.testFirst ? "loop" : "do"} (${head}) ${show(s.body)}`;
  },
  switch: (s) =>
    `switch (${show(s.value)}) ${s.cases.map((each) => `${show(each.label) || "default"}: ${show(each.body)}`).join(" ")}`,
  expr: (s) => `${show(s.expr)};`,
  declare: (s) => `let ${list(s.variables, showLocal)};`,
  alias: (s) => `alias ${s.name} = ${showType(s.type)};`,
  if: (s) => `if (${show(s.test)}) ${show(s.then)}${s.otherwise ? ` else ${show(s.otherwise)}` : ""}`,
  return: (s) => (s.value ? `return ${show(s.value)};` : "return;"),
  goto: (s) => `goto ${s.label};`,
  label: (s) => `${s.label}:`,
  try: (s) => `try ${[s.body, ...s.handlers].map((each) => show(each)).join(" catch ")}`,
  omp: (s) => `omp(${s.directive}) ${show(s.body)}`,
};

/** A statement or expression on one line. Unscoped blocks have square brackets, and what was not understood has `?`. */
export function show(node) {
  return node ? (SHOW[node.kind]?.(node) ?? `${node.kind};`) : "";
}
