/** What must hold for any text. The quick property tests and the fuzzer share these. */
import assert from "node:assert/strict";
import fc from "fast-check";
import { Memory } from "../../analysis/facts/memory";
import { SourceStore } from "../../analysis/facts/source-store";
import { lex } from "../../analysis/syntax/lexer";
import { nodesOf } from "../support/nodes";

const words = (text) => text.split(" ");
const joined = (parts, separator, maxLength) =>
  fc.array(parts, { maxLength, size: "max" }).map((all) => all.join(separator));

const CODE =
  words(`a b f T ( ) ( ) { } { } [ ] < > << >> <<< >>> ; ; , : :: . -> ... = * & && ? 1 "s" if else for do while \
switch case try catch return new delete sizeof struct enum typedef template namespace operator using auto int ~ _Pragma`);
const TRIVIA = [
  "\n",
  "\r",
  "\r\n",
  "\\\n",
  "\\",
  " ",
  "\f",
  "/*",
  "*/",
  "//",
  '"',
  "'",
  'R"x(',
  ')x"',
  "1'0",
  "1e+",
  "😀",
  "\ufeff",
  "#",
];
const LINES = [
  "#if A",
  "#if 0",
  "#ifdef B",
  "#elif C",
  "#else",
  "#endif",
  "#pragma omp parallel",
  '#include "a.cu"',
  "<<<<<<< a",
  "=======",
  ">>>>>>> b",
  "void g() {",
  "}",
];
const lines = fc.constantFrom(...LINES.map((line) => `\n${line}\n`));
const code = fc.constantFrom(...CODE.map((word) => `${word} `));

export const roughText = fc
  .tuple(
    fc.constantFrom("", "void f() {\n"),
    joined(fc.oneof({ arbitrary: code, weight: 12 }, fc.constantFrom(...TRIVIA), lines), "", 80),
  )
  .map((parts) => parts.join(""));

const macroToken = fc.constantFrom(
  ...words("A B C D A( B( C( x y x y ## ## # __VA_ARGS__ __VA_OPT__( ( ) ) ) , , ; { } f 1 void"),
);
const definition = fc
  .tuple(
    fc.constantFrom(..."ABCD"),
    fc.constantFrom("", "()", "(x)", "(x, y)", "(x, ...)", "(x...)", "(x"),
    joined(macroToken, " ", 9),
  )
  .map(([name, params, body]) => `#define ${name}${params} ${body}`);

export const macroText = fc
  .tuple(
    joined(
      fc.oneof({ arbitrary: definition, weight: 5 }, fc.constantFrom("#ifdef X", "#else", "#endif", "#undef A")),
      "\n",
      8,
    ),
    joined(macroToken, " ", 10),
    joined(macroToken, " ", 20),
  )
  .map(([definitions, top, body]) => `${definitions}\n${top};\nvoid g() { ${body}; }\n`);

/** Tokens come in order, and each is spelled where it says. */
export function checkTokens(text) {
  let end = 0;
  for (const token of lex(text)) {
    assert(token.start >= end && token.end > token.start && token.end <= text.length);
    if (!text.includes("\\")) assert.equal(text.slice(token.start, token.end), token.text);
    end = token.end;
  }
}

/** Reading everything throws nothing, every span lies in the file, and a name is where its span says. */
export function checkFacts(text, parser) {
  const store = new SourceStore(new Memory(), parser);
  store.setFile("a.cu", text);
  const outline = store.outline("a.cu");
  const code = [
    ...outline.functions.map((fn) => (store.words(fn), store.body(fn))),
    ...outline.variables.map((variable) => store.initialiser(variable)),
  ];
  for (const node of nodesOf([outline, code])) {
    const { start, end, macro } = node.at;
    assert(0 <= start && start <= end && end <= text.length, `${start}..${end}`);
    const plain = node.kind === "name" && !macro && node.scope.length === 0 && /^\w+$/.test(node.name);
    if (plain && !text.includes("\\")) assert(text.slice(start, end).includes(node.name), node.name);
  }
  store.filesUsing("f");
  store.filesDefining("function", "g");
}
