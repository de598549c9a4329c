import { execFile, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { createBuilds } from "../../analysis/build";
import { isSource, isUnit } from "../../analysis/file-kinds";
import { storeOf } from "./sources";
import { onPath } from "./tools";

/** Not the vendors' headers: HIP is mapped to CUDA's names, and SYCL and MATLAB are only declared. */
const STAND_INS = fileURLToPath(new URL("stand-ins/", import.meta.url));
/** What has compiled is remembered here, by its content. */
export const COMPILE_CACHE = fileURLToPath(new URL("../../node_modules/.cache/fencelint", import.meta.url));
const BATCH = 24;
const JOBS = 2;

export const compilers = { nvcc: onPath("nvcc"), gcc: onPath("gcc"), "g++": onPath("g++") };

/** Runs the compilers' front ends over small projects (`{ path: text }`), and gives each project's errors. */
export async function compileAll(projects) {
  const tools = toolHash();
  const stamp = (files) => join(COMPILE_CACHE, tools.copy().update(JSON.stringify(files)).digest("hex"));
  const fresh = projects.filter((files) => !existsSync(stamp(files)));
  const folder = mkdtempSync(join(tmpdir(), "fencelint-compile-"));
  const errors = await compileIn(folder, fresh).finally(() => rmSync(folder, { recursive: true, force: true }));
  mkdirSync(COMPILE_CACHE, { recursive: true });
  for (const [index, files] of fresh.entries()) if (errors[index].length === 0) writeFileSync(stamp(files), "");
  return projects.map((files) => errors[fresh.indexOf(files)] ?? []);
}

/** All but a project's text that decides whether it compiles: the compilers, the stand-ins and this file. */
function toolHash() {
  const hash = createHash("sha256").update(readFileSync(new URL(import.meta.url)));
  for (const path of Object.values(compilers)) if (path) hash.update(spawnSync(path, ["--version"]).stdout);
  for (const entry of readdirSync(STAND_INS, { recursive: true, withFileTypes: true }))
    if (entry.isFile()) hash.update(readFileSync(join(entry.parentPath, entry.name)));
  return hash;
}

/** Units with the same system headers share a run, each in a namespace; one that fails there is judged by itself. */
async function compileIn(folder, projects) {
  const units = projects.flatMap((files, index) => writeProject(join(folder, `p${index}`), files, index));
  const groups = new Map();
  for (const unit of units) {
    const key = unit.nestable ? `${unit.language} ${unit.headers}` : `${unit.path} ${unit.defines}`;
    groups.set(key, [...(groups.get(key) ?? []), unit]);
  }
  const queue = [...groups.values()].flatMap((group) =>
    Array.from({ length: Math.ceil(group.length / BATCH) }, (_, at) => group.slice(at * BATCH, (at + 1) * BATCH)),
  );
  const errors = projects.map(() => []);
  let batches = 0;
  const work = async () => {
    for (let batch = queue.pop(); batch; batch = queue.pop()) {
      const [first] = batch;
      const path = batch.length === 1 ? first.path : writeBatch(join(folder, `batch${batches++}`), batch);
      const output = await compile(first, path);
      if (output === undefined) continue;
      const blamed = batch.filter(({ root }) => errorsIn(output).some((line) => line.includes(`${root}/`)));
      const rest = batch.filter((unit) => blamed.length > 0 && !blamed.includes(unit));
      if (batch.length === 1) errors[first.project].push(...(errorsIn(output)[0] ? errorsIn(output) : [output]));
      else
        queue.push(...batch.filter((unit) => !rest.includes(unit)).map((unit) => [unit]), ...(rest[0] ? [rest] : []));
    }
  };
  await Promise.all(Array.from({ length: JOBS }, work));
  return errors;
}

function errorsIn(output) {
  return output.split("\n").filter((line) => /\berror\b[^:]*:/.test(line));
}

function writeProject(root, files, project) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    // GCC takes two equal files for one under `#pragma once`.
    writeFileSync(join(root, path), isSource(path) ? `${text}\n/* ${project} */\n` : text);
  }
  const { store, memory } = storeOf(files);
  const builds = createBuilds(store, memory);
  const sources = Object.keys(files).filter(isSource);
  const included = (path) => sources.some((other) => files[other].includes(`${path.split("/").at(-1)}"`));
  const all = sources.map((path) => files[path]).join("\n");
  const names = (pattern) => [...new Set([...all.matchAll(pattern)].map(([, name]) => name))].sort();
  return sources
    .filter((path) => !included(path))
    .flatMap((path) => {
      const cuda = /\.(cuh?|hip)$/.test(path) || (!isUnit(path) && /__global__|__device__/.test(files[path]));
      const language = cuda ? "cu" : path.endsWith(".c") ? "c" : "c++";
      // With several files, one of them could lean on a header that only another includes.
      const nestable = language !== "c" && sources.length === 1 && !/extern "C"|(^|[^\w>])::|^namespace std/m.test(all);
      const [headers, macros] = [names(/^#include (<.*>)/gm), names(/^\s*#\s*define (\w+)/gm)];
      const unit = { project, root, path: join(root, path), language, headers, macros };
      const variants = builds
        .compilations(path)
        .map(({ defines }) => Object.entries(defines).map(([name, value]) => `-D${name}=${value}`));
      return variants.length > 0
        ? variants.map((defines) => ({ ...unit, defines }))
        : [{ ...unit, defines: [], nestable }];
    });
}

function writeBatch(path, units) {
  const lines = units.flatMap((unit, index) => [
    `namespace unit${index} {`,
    `#include ${JSON.stringify(unit.path)}`,
    "}",
    ...unit.macros.map((name) => `#undef ${name}`),
  ]);
  writeFileSync(path, [...units[0].headers.map((header) => `#include ${header}`), ...lines, ""].join("\n"));
  return path;
}

let toolkit;
function toolkitInclude() {
  toolkit ??= spawnSync(compilers.nvcc, ["--dryrun", "-c", "any.cu"], { encoding: "utf8" }).stderr;
  return /\bINCLUDES="(-I[^"]*)"/.exec(toolkit)?.[1] ?? "-I.";
}

/** The compiler's output if it fails. */
function compile({ language, root, defines, headers }, path) {
  // The newer standard's headers take much longer to read.
  const standard = headers.includes("<span>") ? "-std=c++20" : "-std=c++17";
  const common = ["-x", language, "-w", ...defines, `-I${STAND_INS}`, `-I${root}`, `-I${join(root, "include")}`, path];
  const host = ["-fsyntax-only", "-fopenmp", toolkitInclude(), ...common];
  const [compiler, ...args] = {
    cu: [compilers.nvcc, standard, "--extended-lambda", "-rdc=true", "-ptx", "-o", `${path}.ptx`, ...common],
    // Without `-w`, so that an undeclared function is an error.
    c: [compilers.gcc, "-Werror=implicit-function-declaration", ...host.filter((flag) => flag !== "-w")],
    "c++": [compilers["g++"], "-std=c++20", ...host],
  }[language];
  return new Promise((resolve) => {
    execFile(compiler, args, { env: { ...process.env, LC_ALL: "C" } }, (error, stdout, stderr) => {
      resolve(error ? stderr + stdout || String(error) : undefined);
    });
  });
}
