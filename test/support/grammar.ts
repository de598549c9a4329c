import { readFileSync } from "node:fs";

const bytes = (name) => readFileSync(new URL(`../../node_modules/${name}`, import.meta.url));

export const grammar = {
  runtime: bytes("web-tree-sitter/web-tree-sitter.wasm"),
  language: bytes("tree-sitter-cpp/tree-sitter-cpp.wasm"),
};
