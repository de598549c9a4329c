/** Build files in memory, and random ones made by damaging valid ones. */
import type { Builds } from "../../analysis/build/builds";
import { createBuilds } from "../../analysis/build/index";
import { Memory } from "../../analysis/facts/memory";
import type { Range } from "../../analysis/facts/span";
import { isSource } from "../../analysis/file-kinds";

type Lists = Readonly<Record<string, readonly string[]>>;

export function readBuilds(
  files: Readonly<Record<string, string>>,
  includers: Lists = {},
): { builds: Builds; memory: Memory; read: (at: Range) => string | undefined } {
  const memory = new Memory();
  const paths = Object.keys(files).sort();
  const sources = {
    paths: (): string[] => paths.filter(isSource),
    buildPaths: (): string[] => paths.filter((path) => !isSource(path)),
    text: (path: string): string | undefined => files[path],
    includers: (path: string): readonly string[] => includers[path] ?? [],
  };
  return { builds: createBuilds(sources, memory), memory, read: (at) => files[at.file]?.slice(at.start, at.end) };
}

const SAMPLES: Readonly<Record<string, string>> = {
  Makefile: `include Makefile *.mk
A ?= x y
B := $(foreach v,$(A),$(v).o) $(patsubst %.c,%.o,$(wildcard *.c s/*.c)) $(A:x=z)
A += $(subst x,$(B),$(filter-out %.h,$(B))) $(if $(A),$(call R,q),$(word 2,$(sort $(dir $(B)))))
define R
$(1).o: a.c
\t$$(CC) -c -DN=$(1) $$< -o $$@
endef
ifeq ($(A),$(basename $(B)))
$(eval $(call R,w))
else ifndef C
vpath %.c s ..
endif
p: $(B) ; cc $^ -o $@ --default-stream per-thread
$(B): %.o: a.c | d
\tcc -c "$<" -D$* && ar r l.a $(addprefix $(A),$(B))
%.o: %.c
\tcc -c $<
x.o: A += $(A) -DX
`,
  "CMakeLists.txt": `project(p)
option(X "" ON)
set(L a.c "b;c" [[d]] CACHE STRING "")
macro(m a)
list(APPEND L \${L} \${ARGN})
endmacro()
function(f n)
cmake_parse_arguments(A "B" "C" "D" \${ARGV})
string(REGEX REPLACE "(.)[a-z]*$" "\\\\1\\\\0" r "\${n}\${L}")
string(REPLACE a "\${L}" L "\${L}")
file(WRITE \${n}.c "#define N @r@\\n#include \\"a.c\\"")
configure_file(\${n}.c g\${n}.c)
add_library(\${n} g\${n}.c \${L} $<TARGET_OBJECTS:1>)
set(L \${L} PARENT_SCOPE)
endfunction()
foreach(i RANGE 1 3)
if(NOT (X AND \${i} LESS 2) OR L MATCHES "a.*")
f(\${i})
elseif(i IN_LIST L)
m(x y)
endif()
endforeach()
while(X)
math(EXPR X "\${X} - 1")
endwhile()
file(GLOB_RECURSE G *.c)
list(TRANSFORM G PREPEND \${G})
set_property(TARGET 1 2 PROPERTY COMPILE_DEFINITIONS $<$<C:D>:E> \${G})
target_link_libraries(1 2)
add_subdirectory(.)
`,
  "meson.build": `s = files('a.c') + ['b.c']
foreach k, v : {'x': [s, s], 'y': 2}
s += [s, k + '''z''' / f'@k@']
if not get_option('a') and k == 'x' or s[0] != 'q'
l = library(k, s, c_args: true ? '-D@0@'.format(k.to_upper()) : [], link_with: l)
elif k in s
subdir('.')
endif
endforeach
add_project_arguments(s, join_paths(s, s))
`,
  "compile_commands.json": JSON.stringify([
    { directory: "C:\\p", file: "a.c", command: 'cc -DA="b" -c a.c -o x.o' },
    { directory: "/p", file: "../p/a.c", arguments: ["cc", "-D", "B"], output: "y.o" },
  ]),
};

/** Reads one random build file. Throws if the reader does, or gives a place outside the file. */
export function fuzzBuilds(seed: number): void {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (limit: number): number => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
  const [file = "", sample = ""] = Object.entries(SAMPLES)[below(4)] ?? [];
  let pieces: string[] = sample.match(below(2) ? /\w+|[^]/g : /.*\n|.+/g) ?? [];
  for (let edits = below(8); edits > 0; edits--) {
    const from = below(pieces.length);
    const taken = pieces.slice(from, from + 1 + below(4)).join("");
    const times = taken.length > 200 ? 1 : ([0, 1, 1, 1, 2, 40, 3000][below(7)] ?? 1);
    const added = below(10) ? taken : String.fromCharCode(below(128));
    pieces = pieces.toSpliced(below(2) ? from : below(pieces.length), below(3), added.repeat(times));
  }
  const text = pieces.join("");
  const { builds } = readBuilds({ "a.c": "", "s/b.c": "", [file]: text });
  const places = [...builds.compilations("a.c").map(({ at }) => at), builds.perThreadDefaultStream("a.c")];
  for (const at of places) {
    if (at && (at.file !== file || at.start > at.end || at.end > text.length))
      throw new Error("a place is outside the file");
  }
}
