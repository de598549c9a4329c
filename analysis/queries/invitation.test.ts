import { describe, expect, test } from "vitest";
import { functionNamed, programOf } from "../../test/support/programs";
import { invitation } from "./invitation";

const GPU = "__constant__ float gain; __global__ void scale(float* v) { *v *= gain; }\n";
const WORK = "cudaMemcpyToSymbol(gain, &g, 4); scale<<<1, 1>>>(0);";
const WAIT = "cudaDeviceSynchronize();";
const OWN_STREAM = "cudaStream_t s; cudaStreamCreate(&s);";
const run = (body = "", params = "") => `${GPU} void run(float g${params}) { ${body} ${WORK} }\n`;
const waiting = (body = "", params = "") => `${GPU} void run(float g${params}) { ${body} ${WORK} ${WAIT} }\n`;
const MAIN = "void run(float); int main() { run(1); }";
const CMAKE = "add_library(core a.cu)\nadd_executable(app main.cpp)\ntarget_link_libraries(app core)\n";
const split = (more = {}, cmake = "") => ({
  "a.cu": run(),
  "main.cpp": MAIN,
  "CMakeLists.txt": CMAKE + cmake,
  ...more,
});
const module = (defs) => `PYBIND11_MODULE(fast, m) { ${defs} }`;
const RELEASE = "py::call_guard<py::gil_scoped_release>()";
const MEX = "void mexFunction(int, mxArray*[], int, const mxArray*[]) { run(1); }";
const EXTERN = 'cdef extern from "a.h" nogil:\n    void run(float g)\n\n';
const LOCKED = "static std::mutex m; void other() { std::lock_guard<std::mutex> l(m); k<<<1, 1>>>(); }";
const SCENE = "struct Scene { float wind; };";
const current = (state, use) => `${GPU} ${SCENE} ${state} void run() { float g = ${use}; ${WORK} }`;

function verdict(files, about, settings, name = "run") {
  const program = programOf(files, settings);
  const { grade, sign } = invitation(program, functionNamed(program, name), about);
  return `${grade}: ${sign?.reason ?? "no sign"}`;
}

describe("two calls at once", () => {
  test.each([
    ["a lone file", run(), "invited: no sign"],
    ["a program", `${run()} int main() { run(1); }`, "none"],
    ["a stream parameter", run("", ", cudaStream_t s"), "invited: its interface takes a stream"],
    [
      "an alias of a stream",
      `typedef cudaStream_t Lane; ${run("", ", Lane s")}`,
      "invited: its interface takes a stream",
    ],
    ["a stream in a handle", `struct Job { cudaStream_t s; }; ${run("", ", Job* j")}`, "invited: each object"],
    ["a stream for each call", run(OWN_STREAM), "invited: each call"],
    ["one stream for all", run("static cudaStream_t s; cudaStreamCreate(&s);"), "invited: no sign"],

    ["MATLAB", { "a.cu": waiting(), "m.cpp": `void run(float); ${MEX}` }, "unlikely: MATLAB", "mexFunction"],
    ["MATLAB, with a stream inside a call that waits", waiting(OWN_STREAM) + MEX, "unlikely: MATLAB", "mexFunction"],
    ["MATLAB, with a stream that outlives the call", run(OWN_STREAM) + MEX, "invited: each call", "mexFunction"],
    ["MATLAB and an export mark", `__declspec(dllexport) void run(float g); ${waiting()} ${MEX}`, "invited"],
    ["an exported gateway", `${waiting()} __declspec(dllexport) ${MEX}`, "unlikely: MATLAB", "mexFunction"],
    ["MATLAB, with a wait that comes too early", run(OWN_STREAM + WAIT) + MEX, "invited: each call", "mexFunction"],
    ["a module that keeps the GIL", waiting() + module('m.def("run", &run);'), "unlikely: its Python binding"],
    ["a call guard", waiting() + module(`m.def("run", &run, ${RELEASE});`), "invited: the binding releases"],
    [
      "a call guard on another function",
      waiting() + module(`m.def("a", &a, ${RELEASE}).def("run", &run).def("b", &b, ${RELEASE});`),
      "unlikely",
    ],
    [
      "a call guard in a variable",
      waiting() + module(`auto free = ${RELEASE}; m.def("run", &run, free);`),
      "invited: the binding",
    ],
    [
      "a release in a lambda",
      waiting() + module('m.def("run", [](float g) { py::gil_scoped_release r; run(g); });'),
      "invited: the binding",
    ],
    [
      "a release in the function",
      waiting("py::gil_scoped_release r;") + module('m.def("run", &run);'),
      "invited: the binding",
    ],
    ["CPython", `${GPU} static PyObject* run(PyObject* s, PyObject* a) { ${WORK} ${WAIT} }`, "unlikely: its Python"],
    [
      "CPython with threads allowed",
      `${GPU} static PyObject* run(PyObject* s, PyObject* a) { Py_BEGIN_ALLOW_THREADS ${WORK} ${WAIT} Py_END_ALLOW_THREADS }`,
      "invited: the binding",
    ],
    [
      "Cython",
      { "a.cu": waiting(), "w.pyx": `${EXTERN}def go(g):\n    # with nogil:\n    run(g)\n` },
      "unlikely: its Python",
    ],
    [
      "Cython with nogil",
      { "a.cu": waiting(), "w.pyx": `${EXTERN}def go(g):\r\n    with nogil:\r\n        run(g)\r\n` },
      "invited: the binding",
    ],
    [
      "Cython after nogil",
      { "a.cu": waiting(), "w.pyx": `${EXTERN}def go(g):\n    with nogil:\n        other()\n    run(g)\n` },
      "unlikely",
    ],
    [
      "Cython with a name of its own",
      {
        "a.cu": waiting(),
        "w.pxd": 'cdef extern from "a.h":\n    void c_run "run"(float g) nogil\n',
        "w.pyx": "def go(g):\n    with nogil: c_run(g)\n",
      },
      "invited: the binding",
    ],
    [
      "PyTorch's current stream",
      run("auto s = at::cuda::getCurrentCUDAStream();") + module('m.def("run", &run);'),
      "invited: it works on its caller's",
    ],

    ["a library that feeds a program", split(), "unlikely: the library only feeds"],
    ["an installed program", split({}, "install(TARGETS app core)"), "unlikely"],
    ["installed headers", split({}, "install(FILES a.h DESTINATION include)"), "invited"],
    ["an installation in a comment", split({}, "# install(FILES a.h DESTINATION include)"), "unlikely"],
    [
      "an export macro",
      split({ "a.cu": `#define OUT __attribute__((visibility("default")))\nOUT void other(); ${run()}` }),
      "invited",
    ],
    [
      "only an example",
      { "a.cu": run(), "examples/main.cpp": MAIN, "CMakeLists.txt": CMAKE.replace("main", "examples/main") },
      "invited",
    ],
    ["a lock around other GPU work", split({ "b.cu": LOCKED }), "invited: `other` takes a lock"],
    ["a lock around no GPU work", split({ "b.cu": LOCKED.replace("k<<<1, 1>>>", "log") }), "unlikely"],
    [
      "a weak pointer's lock",
      split({ "b.cu": "void other(std::weak_ptr<int> p) { k<<<1, 1>>>(p.lock().get()); }" }),
      "unlikely",
    ],
    ["a vendored lock", split({ "third_party/x/b.cu": LOCKED }), "unlikely"],
    ["state for each thread", split({ "b.cu": "thread_local cudaStream_t mine;" }), "invited: the project keeps"],
    [
      "per-thread default streams",
      split({}, "target_compile_options(core PRIVATE --default-stream per-thread)"),
      "invited: each thread",
    ],
    [
      "a shared library among tests",
      { "tests/a.cu": run(), "CMakeLists.txt": "add_library(core SHARED tests/a.cu)" },
      "invited",
    ],
    [
      "vendored code",
      { "vendor/x/a.cu": `__declspec(dllexport) void run(float g); ${run()}`, "main.cpp": MAIN },
      "none",
    ],

    [
      "a current object",
      current("static Scene* now; void use(Scene* s) { now = s; }", "now->wind"),
      "unlikely: every call works through the global `now`",
    ],
    [
      "a current index",
      current("static Scene all[4]; int now; void use(int i) { now = i; }", "all[now].wind"),
      "unlikely",
    ],
    [
      "an accessor",
      current("int now; void use(int i) { now = i; } Scene* scene() { return find(now); }", "scene()->wind"),
      "unlikely",
    ],
    [
      "a current object for each thread",
      current("thread_local Scene* now; void use(Scene* s) { now = s; }", "now->wind"),
      "invited",
    ],
    ["a singleton", current("static Scene* now; void init(float w) { now = new Scene{w}; }", "now->wind"), "invited"],
    [
      "a helper that uses it",
      current("Scene* now; void use(Scene* s) { now = s; } float wind() { return now->wind; }", "wind()"),
      "unlikely",
    ],
    [
      "a logger",
      current("struct Log { float write(); }; Log* log; void use(Log* l) { log = l; }", "log->write()"),
      "invited",
    ],
    ["a global number", current("float wind; void use(float w) { wind = w; }", "wind"), "invited"],
  ])("%s", (_, files, expected, name = "run") => {
    expect(verdict(files, "threads", undefined, name)).toContain(expected);
  });

  test("a written setting overrides the signs", () => {
    expect(verdict(split(), "threads", { concurrentExports: true })).toContain("invited: the configuration");
    expect(verdict(run("", ", cudaStream_t s"), "threads", { concurrentExports: false })).toContain("none");
    expect(verdict(run(), "kept-state", { concurrentExports: false })).toContain("invited");
  });
});

describe("state that an object keeps", () => {
  const lens = (made, before = "", base = "") =>
    `${GPU} ${before} class Lens ${base} { public: Lens() { ${made} } void run(float g) { ${WORK} } };`;
  const GUARD = "static bool live; struct One { One() { if (live) throw 1; live = true; } };";
  const inside = (field, use) => `${lens("", GUARD)} struct App : One { ${field}; void go() { ${use}.run(1); } };`;
  const hidden = (made) =>
    `${GPU} class Lens { Lens() {} public: static Lens& get() { ${made} } void run(float g) { ${WORK} } };`;

  test.each([
    ["nothing refuses", lens(""), "invited"],
    ["the constructor throws", lens("if (live) throw 1; live = true;", "static bool live;"), "unlikely"],
    ["it counts", lens("if (++count > 1) abort();", "static int count;"), "unlikely"],
    ["it allows several", lens("if (++count > 8) abort();", "static int count;"), "invited"],
    ["it asserts", lens("assert(!live); live = true;", "static bool live;"), "unlikely"],
    ["it exchanges", lens("if (live.exchange(true)) throw 1;", "static std::atomic<bool> live;"), "unlikely"],
    ["it only remembers the latest", lens("if (fails()) throw 1; now = this;", "static void* now;"), "invited"],
    ["it sets up once", lens("if (!ready) { if (fails()) throw 1; ready = true; }", "static bool ready;"), "invited"],
    ["a base refuses", lens("", GUARD, ": One"), "unlikely"],
    [
      "a helper refuses",
      lens("claim();", "void claim() { static bool live; if (live) exit(1); live = true; }"),
      "unlikely",
    ],
    ["a private constructor and one static", hidden("static Lens only; return only;"), "unlikely"],
    ["a private constructor and a factory", hidden("return *new Lens;"), "invited"],
    [
      "a C factory refuses",
      `${GPU} struct Lens { int n; }; static Lens* only; Lens* open() { if (only) return NULL; return only = new Lens; } void run(Lens* l, float g) { ${WORK} }`,
      "unlikely",
    ],
    ["one part of a single whole", inside("Lens lens", "lens"), "unlikely", "go"],
    ["MATLAB", lens("") + "void mexFunction() { Lens().run(1); }", "invited", "mexFunction"],
    ["several parts of a single whole", inside("std::vector<Lens> all", "all[0]"), "invited", "go"],
  ])("%s", (_, text, expected, name = "run") => {
    const program = programOf(text);
    const [entry, keeper] = [name, "run"].map((each) => functionNamed(program, each));
    expect(invitation(program, entry, "kept-state", keeper).grade).toBe(expected);
  });
});
