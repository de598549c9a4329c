import { ENTERS, LEAVES } from "../../analysis/apis/guards";
import { WAITS_FOR_ALL } from "../../analysis/apis/host";
import { isSource } from "../../analysis/file-kinds";
import { declared, walk } from "../../analysis/facts/walk";
import { isUntypedStream } from "../../analysis/queries/carriers";
import { storeOf } from "./sources";

/** Names that the language or a standard interface fixes, even where the user's code declares them. */
const FIXED =
  /^(main|mexFunction|PYBIND11_MODULE|begin|end|lock|unlock|try_lock|allocate|deallocate|value_type|operator.*|__\w+|CUDA_API_\w+|HIP_API_\w+)$/;

/** Where nothing but a name says what a thing is: `void* stream`, and a lock or a wait whose code is not in the workspace. */
function tellingNames({ name, params, bodyAt }) {
  const streams = params.filter((param) => isUntypedStream(param.name, param.type)).map((param) => param.name);
  const locks = !bodyAt && (ENTERS.test(name) || LEAVES.test(name));
  if (!bodyAt && WAITS_FOR_ALL.test(name)) return [name, ...streams];
  return locks ? [name, ...params.map(({ type }) => type.name)] : streams;
}

function declaredNames(files) {
  const { store } = storeOf(files);
  const names = new Set();
  const members = new Set();
  const mentioned = new Set();
  for (const path of store.paths()) {
    const { functions, variables, classes, aliases, enumerators } = store.outline(path);
    for (const fact of [...functions, ...variables, ...classes, ...aliases, ...enumerators]) {
      names.add(fact.name);
      if (fact.owner) members.add(fact.name);
      for (const { name } of [...(fact.params ?? []), ...(fact.template ?? [])]) names.add(name);
    }
    for (const { name } of store.directives(path).macros) names.add(name);
    for (const fn of functions.filter(({ bodyAt }) => bodyAt)) {
      walk(store.body(fn).block, (code) => {
        for (const { name } of declared(code)) names.add(name);
        if (code.kind === "member") mentioned.add(code.name);
        if (code.kind === "list") for (const { field } of code.items) mentioned.add(field);
      });
    }
  }
  const text = Object.values(files).join("\n");
  // A name that is also a library's, or that token pasting builds or takes apart, has to stay.
  const library = new Set(
    [...text.matchAll(/\b(?:std|sycl|cuda|thrust|cub|tbb)::([\w:]+)/g)].flatMap(([, name]) => name.split("::")),
  );
  const pasted = (name) =>
    text.includes("##") && (!new RegExp(`\\b${name}\\b[^\\n]*[;{(]`).test(text) || /##/.test(text));
  const builds = Object.entries(files).flatMap(([path, content]) => (isSource(path) ? [] : content.split(/[^\w-]/)));
  const telling = store.paths().flatMap((path) => store.outline(path).functions.flatMap(tellingNames));
  const foreign = (name) =>
    telling.includes(name) ||
    library.has(name) ||
    builds.includes(name) ||
    (mentioned.has(name) &&
      (!members.has(name) || /^(get|data|size|wait|reset|begin|end|load|store|stream|back|empty)$/.test(name)));
  const macros = new Set(store.paths().flatMap((path) => store.directives(path).macros.map(({ name }) => name)));
  return [...names].filter(
    (name) => /^\w+$/.test(name) && !FIXED.test(name) && !foreign(name) && (!pasted(name) || macros.has(name)),
  );
}

/** The same workspace with a meaningless name for everything that it declares. Lines stay where they are. */
export function renamed(files) {
  const names = declaredNames(files);
  const fresh = new Map(
    names.map((name, index) => [name, /^[A-Z_\d]{2,}$/.test(name) ? `ZQ${index}X` : `zq${index}x`]),
  );
  const words = (text) =>
    text.replace(
      /(?<![\w-])(-[DU])?([A-Za-z_]\w*)(?!\.(?:c|cu|cpp|h|hpp|cuh|o|inc|a)\b|\w)/g,
      (whole, flag, word) => (flag ?? "") + (fresh.get(word) ?? word),
    );
  const code = (text) =>
    text
      .split("\n")
      .map((line) =>
        /^\s*#\s*(include|pragma\s+once)/.test(line)
          ? line
          : line.replace(/[A-Za-z_]\w*/g, (word, at) =>
              /^\s*#\s*(pragma\s+omp[\w\s]*)?$/.test(line.slice(0, at)) || /\d/.test(line[at - 1] ?? "")
                ? word
                : (fresh.get(word) ?? word),
            ),
      )
      .join("\n");
  const rewritten = Object.entries(files).map(([path, text]) => [
    path,
    isSource(path) ? code(text) : text.replace(/-[DU]\w+(=\w+)?/g, words),
  ]);
  return { files: Object.fromEntries(rewritten), count: names.length };
}

/** Applies a change to the text of every source file. */
export function mapSources(files, change) {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, isSource(path) ? change(text) : text]));
}
