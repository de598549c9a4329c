import { describe, expect, it } from "vitest";
import { fuzzBuilds, readBuilds } from "../../test/fuzz/build-inputs";
import { Cell, Memory } from "../facts/memory";
import { createBuilds } from "./index";

const SOURCES = { "a.c": "", "b.c": "", "src/k.cu": "" };

/** For each configuration, each compilation as "DEFINES > targets". */
function summary(files, path = "a.c") {
  const { builds } = readBuilds({ ...SOURCES, ...files });
  return [...builds.configurations(path)].map((list) =>
    list.map(({ defines, targets }) => {
      const macros = Object.entries(defines).map(([name, value]) => `${name}=${value}`);
      return `${macros.join(" ")} > ${targets.map((target) => `${target.kind} ${target.name}`).join(", ")}`.trim();
    }),
  );
}

function skipsOf(files) {
  const { builds, memory } = readBuilds({ ...SOURCES, ...files });
  return memory.watch(() => builds.compilations("a.c")).skips;
}

describe("Makefiles", () => {
  const make = (text, path) => summary({ Makefile: text }, path);

  it("reads explicit rules, $< and the archive that takes the objects", () => {
    const rules =
      "O = x.o y.o\nlibz.a: $(O)\n\t$(AR) rcs $@ $^\nx.o: a.c\n\t$(CC) -c -DN=$* $<\ny.o: a.c\n\tcc -c -D N -DM -UM a.c";
    expect(make(rules)).toEqual([["N=x > library libz.a", "N=1 > library libz.a"]]);
  });

  it("applies pattern rules only to the objects that are wanted, shortest stem first", () => {
    const rules =
      "p: a.o a_f.o\n\tcc $^ -o $@\n%.o: %.c\n\tcc -c $<\n%_f.o: %.c\n\tcc -c -DF $<\n%_g.o: %.c\n\tcc -c -DG $<";
    expect(make(rules)).toEqual([["> program p", "F=1 > program p"]]);
  });

  it("reads static patterns, substitution references and functions", () => {
    const rules =
      "O := $(addprefix o/,$(addsuffix .x,s d))\n$(O:.x=.o): o/%.o: a.c\n\tcc -c -DP=$(subst s,S,$*) $< -o $@";
    expect(make(rules)).toEqual([["P=S >", "P=d >"]]);
  });

  it("evaluates rules made by foreach, call and eval", () => {
    const rules = "define R\n$(1).o: a.c\n\tcc -c -DT=$(1) $$< -o $$@\nendef\n$(foreach t,f d,$(eval $(call R,$(t))))";
    expect(make(rules)).toEqual([["T=f >", "T=d >"]]);
  });

  it("uses target-specific variables, suffix rules and built-in rules", () => {
    expect(make("p: a.o\n\tcc -o p a.o\np: CFLAGS += -DP\na.o: CFLAGS += -DA")).toEqual([["P=1 A=1 > program p"]]);
    expect(make("all: a.o\n.c.o:\n\tcc -DS -c $<")).toEqual([["S=1 >"]]);
  });

  it("follows includes, wildcards and VPATH, with CRLF line ends", () => {
    const files = {
      "build/Makefile": "include ../flags.mk\r\nVPATH = ..\r\nx.o: \\\r\n a.c\r\n\tcc $(F) -c $<\r\n",
      "flags.mk": "F = -DI # comment",
    };
    expect(summary(files)[0]).toEqual(["I=1 >"]);
    const rules = "p: $(patsubst %.cu,%.o,$(wildcard src/*.cu))\n\tnvcc -o $@ $^\n%.o: %.cu\n\t$(NVCC) -c $<";
    expect(make(rules, "src/k.cu")).toEqual([["> program p"]]);
  });

  it("keeps the arms of a conditional apart", () => {
    const rules =
      "ifdef X\nO += x_a.o\nelse\nO += y_a.o\nendif\nifndef X\nO += y_a.o\nendif\nall: $(O)\nx_%.o: %.c\n\tcc -c -DX $<\ny_%.o: %.c\n\tcc -c -DY $<";
    expect(make(rules)).toEqual([["Y=1 >"], ["X=1 >"]]);
  });

  it("does not take a prerequisite or a copy for a compilation", () => {
    expect(make("b.o: b.c a.c\n\tcc -c $<\ndist: a.c\n\tcp a.c /tmp\na.d: a.c\n\tcc -MM a.c -o $@")).toEqual([]);
  });
});

describe("CMake", () => {
  const cmake = (text, more = {}) => summary({ "CMakeLists.txt": text, ...more });

  it("follows loops, object libraries and definitions", () => {
    const text = `foreach(p IN ITEMS s d)
      string(TOUPPER \${p} P)
      add_library(o_\${p} OBJECT a.c) # one each
      target_compile_definitions(o_\${p} PRIVATE P=\${P})
      list(APPEND all $<TARGET_OBJECTS:o_\${p}>)
      endforeach()
      add_executable(app \${all})`;
    expect(cmake(text)).toEqual([["P=S > library o_s, program app", "P=D > library o_d, program app"]]);
  });

  it("calls functions and macros from included modules", () => {
    const module = `function(variant)
      cmake_parse_arguments(V "" "NAME" "DEFS" \${ARGN})
      cuda_add_library(\${V_NAME} a.c)
      set_target_properties(\${V_NAME} PROPERTIES COMPILE_DEFINITIONS "\${V_DEFS}")
      endfunction()
      macro(both n)\nvariant(NAME \${n} DEFS A B=2)\nendmacro()`;
    expect(cmake("include(Tools)\nadd_definitions(-DG)\nboth(x)", { "cmake/Tools.cmake": module })).toEqual([
      ["G=1 A=1 B=2 > library x"],
    ]);
  });

  it("reads generated files that include a source", () => {
    const text = `foreach(n one two)
      file(WRITE \${CMAKE_BINARY_DIR}/\${n}.in "#define N @n@\\n#include \\"\${CMAKE_SOURCE_DIR}/a.c\\"")
      configure_file(\${CMAKE_BINARY_DIR}/\${n}.in \${n}.c)
      set(S \${S} \${n}.c)
      endforeach()
      add_library(l \${S})`;
    expect(cmake(text)).toEqual([["N=one > library l", "N=two > library l"]]);
  });

  it("keeps the arms of an option apart, and counts a source that is listed twice once", () => {
    const text = 'option(X "" OFF)\nif(X)\nadd_library(x a.c a.c)\nelse()\nadd_library(y a.c)\nendif()';
    expect(cmake(text)).toEqual([["> library y"], ["> library x"]]);
  });

  it("enters subfolders, globs, and reads no folder that cannot matter", () => {
    const { builds, read } = readBuilds({
      ...SOURCES,
      "CMakeLists.txt": "add_subdirectory(other)\nadd_subdirectory(src)",
      "other/CMakeLists.txt": "add_library(wrong ${CMAKE_SOURCE_DIR}/src/k${E}.cu)",
      "src/CMakeLists.txt": "file(GLOB S *.cu)\nhip_add_executable(k)\ntarget_sources(k PRIVATE ${S})",
    });
    expect(builds.compilations("src/k.cu").map(({ target, at }) => [target.name, read(at)])).toEqual([
      ["k", "hip_add_executable"],
    ]);
  });
});

describe("Meson", () => {
  it("reads targets, arguments, loops and links", () => {
    const text = `add_project_arguments('-DG', language: 'c')
      libs = []
      foreach p, t : {'s': 'float', 'd': 'double'}
        libs += static_library('l' + p, files('a.c'), c_args: ['-DT=@0@'.format(t)])
      endforeach
      executable('app', 'b.c', link_with: libs)`;
    expect(summary({ "meson.build": text })).toEqual([
      ["G=1 T=float > library ls, program app", "G=1 T=double > library ld, program app"],
    ]);
  });

  it("keeps the arms of an option apart", () => {
    const files = { "meson.build": "if get_option('x')\nsubdir('src')\nelse\nlibrary('y', 'a.c')\nendif" };
    expect(summary({ ...files, "src/meson.build": "library('x', '../a.c')" })).toEqual([
      ["> library y"],
      ["> library x"],
    ]);
  });
});

describe("compilation databases", () => {
  const database = (entries) => ({ "build/compile_commands.json": `\uFEFF${JSON.stringify(entries)}` });

  it("reads commands and arguments, with relative, absolute and Windows paths", () => {
    const files = database([
      { directory: "/home/u/p/build", file: "../src/k.cu", command: 'nvcc -DA="x y" -c ../src/k.cu -o 1.o' },
      { directory: "/", file: "/home/u/p/src/k.cu", arguments: ["nvcc", "-D", "B", "-o", "2.o"] },
      { directory: "C:\\p\\build", file: "C:\\p\\Src\\k.cu", command: "cl.exe /DC=3 /Fo3.obj /c C:\\p\\Src\\k.cu" },
      { directory: "/home/u/p", file: "other/k.cu", command: "nvcc -DWRONG -c other/k.cu" },
      null,
    ]);
    expect(summary(files, "src/k.cu")).toEqual([["A=x y >", "B=1 >", "C=3 >"]]);
  });

  it("gives an entry to the longest match, and counts a repeated object once", () => {
    const entry = { directory: "/p", file: "src/a.c", command: "cc -c src/a.c -o a.o" };
    const files = { ...database([entry, entry]), "src/a.c": "" };
    expect([summary(files), summary(files, "src/a.c")]).toEqual([[], [[">"]]]);
  });

  it.each(["[{", "{}", "[1]"])("reports %s as broken", (text) => {
    expect(skipsOf({ "compile_commands.json": text })).toEqual([
      { file: "compile_commands.json", reason: expect.stringContaining("not a compilation database") },
    ]);
  });
});

describe("per-thread default streams", () => {
  const flag = (files, path = "src/k.cu") => {
    const { builds, read } = readBuilds({ ...SOURCES, ...files }, { "src/k.cuh": ["src/k.cu"] });
    const at = builds.perThreadDefaultStream(path);
    return at && read(at);
  };
  const target = "add_library(k src/k.cu)\nadd_library(a a.c)\n";

  it("finds the flag for the files that get it, and for their headers", () => {
    const options = "target_compile_options(k PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--default-stream per-thread>)";
    const files = { "CMakeLists.txt": target + options };
    expect([flag(files), flag(files, "src/k.cuh"), flag(files, "a.c")]).toEqual([
      "--default-stream per-thread",
      "--default-stream per-thread",
      undefined,
    ]);
  });

  it("finds the macro, and a flag whose rules cannot be followed, but not a comment", () => {
    const macro = "CUDA_API_PER_THREAD_DEFAULT_STREAM";
    expect(flag({ "CMakeLists.txt": `add_compile_definitions(${macro})\n${target}` })).toBe(macro);
    expect(flag({ Makefile: "NVCCFLAGS += --default-stream=per-thread" })).toBe("--default-stream=per-thread");
    expect(flag({ Makefile: "# --default-stream per-thread" })).toBeUndefined();
    expect(flag({ "k.vcxproj": "<!--\n--default-stream per-thread -->" })).toBeUndefined();
  });

  it.each([
    [{ "setup.py": 'nvcc = [\n    "--default-stream",\n    "per-thread",\n]' }],
    [{ "src/BUILD": 'cuda_library(copts = ["--default-stream=per-thread"])' }],
    [{ "src/BUILD": 'load("//tools:cuda.bzl", "COPTS")', "tools/cuda.bzl": 'COPTS = ["--default-stream=per-thread"]' }],
    [{ "CMakeLists.txt": target, "CMakePresets.json": '{"CMAKE_CUDA_FLAGS": "--default-stream per-thread"}' }],
    [{ "vs/k.vcxproj": '<CudaCompile Include="..\\src\\k.cu"/><Options>--default-stream per-thread</Options>' }],
    [{ Makefile: "NVCCFLAGS += @$(TOP)/cfg/flags.rsp", "cfg/flags.rsp": "--default-stream\nper-thread\n" }],
  ])("searches files that it has no reader for, %#", (files) => {
    expect(flag(files)).toMatch(/^--default-stream[^]*per-thread$/);
  });

  it("keeps such a flag to its folder", () => {
    expect(flag({ "python/setup.py": '"--default-stream=per-thread"' })).toBeUndefined();
  });

  it.each([
    [{ Makefile: "k.o: src/k.cu\n\tnvcc -c @cfg/flags.rsp $<\na.o: a.c\n\tcc -c $<" }],
    [
      {
        "CMakeLists.txt": `${target}target_compile_options(k PRIVATE --options-file \${CMAKE_SOURCE_DIR}/cfg/flags.rsp)`,
      },
    ],
    [
      {
        "compile_commands.json":
          '[{"file": "src/k.cu", "command": "nvcc -optf=x.rsp,/ci/cfg/flags.rsp"}, {"file": "a.c"}]',
      },
    ],
  ])("gives a response file's flag to the commands that take it, %#", (build) => {
    const files = { ...build, "cfg/flags.rsp": "--default-stream per-thread" };
    expect([flag(files), flag(files, "a.c")]).toEqual(["--default-stream per-thread", undefined]);
  });
});

it("answers afresh after a build file changes", () => {
  const [memory, cell] = [new Memory(), new Cell()];
  let text = "add_library(x a.c)";
  const read = () => (memory.read(cell), text);
  const sources = { paths: () => ["a.c"], buildPaths: () => ["CMakeLists.txt"], text: read, includers: () => [] };
  const builds = createBuilds(sources, memory);
  expect(builds.compilations("a.c")).toBe(builds.compilations("a.c"));
  text = "add_executable(y a.c)";
  memory.changed(cell);
  expect(builds.compilations("a.c")[0].target).toEqual({ name: "y", kind: "program" });
});

describe("hostile input", () => {
  it.each([
    ["Makefile", `A := x\n${"A := $(A) $(A)\n".repeat(60)}`],
    ["Makefile", "F = $(call F)$(call F)\n$(call F)"],
    ["Makefile", `${"$(".repeat(50_000)}${")".repeat(50_000)}`],
    ["Makefile", `a.o: a.c\n\tcc -c a.c -o a.o\nlist: ${"x/a.o ".repeat(6000)}`],
    ["CMakeLists.txt", "function(f)\nf()\nf()\nendfunction()\nf()"],
    ["CMakeLists.txt", `set(a x)\n${'set(a "${a}${a}")\n'.repeat(60)}`],
    ["CMakeLists.txt", "foreach(i RANGE 99999999999)\nendforeach()"],
    ["CMakeLists.txt", "if(1)\n".repeat(50_000)],
    ["meson.build", `a = ['x']\n${"a = [a, a]\n".repeat(60)}library('l', a)`],
    ["meson.build", "[".repeat(50_000)],
    ["meson.build", "l = library('l', 'a.c', link_with: l)\n".repeat(3000)],
    ["CMakeLists.txt", "while(1)\n".repeat(20)],
    ["CMakeLists.txt", `set(a x)\n${"list(APPEND a ${a})\n".repeat(18)}add_library(l \${a})`],
  ])("stops and says so in %s, input %#", (file, text) => {
    expect(skipsOf({ [file]: text })).toEqual([{ file, reason: expect.stringContaining("read only in part") }]);
  });

  it("gets past include cycles, self-reference, endless loops and explosive patterns", () => {
    expect(summary({ Makefile: "include Makefile\nA = $(A)\nx.o: a.c\n\tcc $(A) -c $<" })).toEqual([[">"]]);
    const text = `include(CMakeLists.txt)\nwhile(1)\nendwhile()\nif(${"a".repeat(80)}b MATCHES "(a+)+$")\nendif()\nadd_library(l a.c)`;
    expect(summary({ "CMakeLists.txt": text })).toEqual([["> library l"]]);
  });

  it("survives generated build files", () => {
    for (let seed = 0; seed < 40; seed++) expect(() => fuzzBuilds(seed), `seed ${seed}`).not.toThrow();
  });
});
