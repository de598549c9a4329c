import { describe, expect, it } from "vitest";
import { checkerWith } from "../../../test/support/cases";
import { gate, GATES, inC, inCpp } from "../../../test/support/gates";
import { applyEdits, editsByFile } from "../../edits";

const findingsOf = (checker) => checker.check({ rules: ["duplicated-static"] }).findings;

/** The texts after every fix, applied one at a time, and the number of findings that are left. */
async function fixed(files) {
  const checker = await checkerWith(files);
  for (let fix; (fix = findingsOf(checker).flatMap((finding) => finding.fixes())[0]);) {
    for (const [file, edits] of editsByFile(fix.edits)) checker.setFile(file, applyEdits(checker.text(file), edits));
  }
  return { left: findingsOf(checker).length, text: (file) => checker.text(file) };
}

const twice = (body, before = "") => ({
  "a.cpp": `#include <mutex>\nint shared;\n${before}\ntemplate <typename T>\nvoid f(int n) {\n${body}\n}\ntemplate void f<int>(int);\ntemplate void f<char>(int);\n`,
});

const driver = (name) => `#include <pthread.h>
extern int pool;

static void drive(void) {
#ifdef OMP
  static omp_lock_t busy;
  static int ready = 0;
  if (!ready) {
    omp_init_lock(&busy);
    ready = 1;
  }
  omp_set_lock(&busy);
#else
  static pthread_mutex_t busy = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&busy);
#endif
  pool++;
#ifdef OMP
  omp_unset_lock(&busy);
#else
  pthread_mutex_unlock(&busy);
#endif
}

void ${name}(void) { drive(); }
`;

describe("one definition", () => {
  it("leaves no empty arm where the lock was", async () => {
    const source = driver("ENTRY").replace(
      /#ifdef OMP[^]*?#endif/,
      "#ifndef OMP\n  static pthread_mutex_t busy = PTHREAD_MUTEX_INITIALIZER;\n#else\n  prepare();\n#endif\n" +
        "#ifndef OMP\n  pthread_mutex_lock(&busy);\n#endif",
    );
    const { left, text } = await fixed({ "a.c": source.replace("omp_unset_lock(&busy)", "finish()") });
    expect(left).toBe(0);
    expect(text("a.c")).toContain("static void drive(void) {\n#ifdef OMP\n  prepare();\n#endif\n");
  });

  it("moves every arm's lock and the flag that sets it up", async () => {
    const { left, text } = await fixed({ "a.c": driver("ENTRY") });
    expect(left).toBe(0);
    expect(text("a.c")).toContain(`#if defined(OMP)
__attribute__((weak)) omp_lock_t drive_busy;
__attribute__((weak)) int drive_ready = 0;
#endif
#if !defined(OMP)
__attribute__((weak)) pthread_mutex_t drive_busy = PTHREAD_MUTEX_INITIALIZER;
#endif
`);
    expect(text("a.c")).not.toMatch(/\b(busy|ready)\b/);
  });

  it("keeps line ends and a macro's layout, and avoids a name that is taken", async () => {
    const lines = [
      "#include <mutex>",
      "int total, shared_m;",
      "#define ADD(name)                                \\",
      "  void name() {                                  \\",
      "    static std::mutex m;                         \\",
      "    std::lock_guard<std::mutex> g(m); ++total;   \\",
      "  }",
      "ADD(a)",
      "ADD(b)",
    ];
    const { left, text } = await fixed({ "a.cpp": lines.join("\r\n") });
    expect(left).toBe(0);
    expect(text("a.cpp")).toContain("inline std::mutex& shared_m2() {\r\n  static std::mutex m;\r\n");
    expect(text("a.cpp")).toContain("    static std::mutex& m = shared_m2();          \\\r\n");
  });

  it.each([
    [
      "one copy calls another under the lock",
      "static std::mutex m;\nstd::lock_guard<std::mutex> g(m);\n++shared;\nif (n) f<char>(0);",
    ],
    [
      "each copy sets up state of its own",
      "static std::once_flag once;\nstatic int own;\nstd::call_once(once, [] { own = shared++; });",
    ],
    [
      "the once-only code uses the template's parameter",
      "static bool done;\nif (!done) {\nshared = sizeof(T);\ndone = true;\n}",
    ],
    ["the type depends on the template", "static typename T::mutex m;\nm.lock();\n++shared;\nm.unlock();"],
  ])("is not offered when %s", async (_, body) => {
    const files = twice(body);
    const { left, text } = await fixed(files);
    expect([left, text("a.cpp")]).toEqual([1, files["a.cpp"]]);
  });
});

describe("what works with a lock", () => {
  const titlesOf = async (files) =>
    findingsOf(await checkerWith(files))
      .filter(({ severity }) => severity !== "note")
      .map((finding) => finding.fixes()[0]?.title);

  it.each(Object.entries(GATES))("moves with it: %s", async (_, { files, along }) => {
    const [title, ...others] = await titlesOf(files);
    expect(others).toEqual([]);
    expect(/along with (.*) \(calls of all variants take turns\)/.exec(title)[1].match(/\w+/g).sort()).toEqual(
      along.toSorted(),
    );
  });

  it.each([
    [
      "each copy sets its condition variable up",
      inC(`void NAME(void) {\n  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;\n  static pthread_cond_t wakeup;
  static int available = 1;\n  pthread_cond_init(&wakeup, 0);\n${gate("while (!available) pthread_cond_wait(&wakeup, &lock);")}\n}`),
    ],
    [
      "its flag speaks for data of the copy's own",
      inCpp(`static std::mutex lock;\nstatic std::condition_variable filled;\nstatic bool full;\nstatic T slot;
std::unique_lock<std::mutex> hold(lock);\nfilled.wait(hold, [] { return !full; });\nslot = T();\nfull = true;\nuse_pool();`),
    ],
  ])("stops the fix when %s", async (_, files) => {
    expect(await titlesOf(files)).toEqual([undefined]);
  });

  it("leaves a copy's own data where it is", async () => {
    const files = inCpp(
      "static std::mutex lock;\nstatic T last;\nstd::lock_guard<std::mutex> hold(lock);\nlast = T();\nuse_pool();",
    );
    expect(await titlesOf(files)).toEqual([
      "Define `lock` once, with an inline accessor (calls of all variants take turns)",
    ]);
  });
});

describe("names", () => {
  const locked = (name) =>
    `#include <pthread.h>\nextern int pool;\nstatic void drive(void) {\n  static pthread_mutex_t ${name} = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&${name});\n  pool++;\n  pthread_mutex_unlock(&${name});\n}\nvoid ENTRY(void) { drive(); }\n`;

  it("stay in C where nothing else has them", async () => {
    const { left, text } = await fixed({ "a.c": locked("pool_lock") });
    expect(left).toBe(0);
    expect(text("a.c")).toContain("__attribute__((weak)) pthread_mutex_t pool_lock =");
  });

  it.each([
    ["C", { "a.c": locked("pool_lock"), "b.c": locked("pool_lock") }, /pthread_mutex_t (\w+)/],
    [
      "C++",
      Object.fromEntries(
        ["x/a.cpp", "y/a.cpp"].map((path) => [
          path,
          twice("static std::mutex m;\nstd::lock_guard<std::mutex> g(m);\n++shared;")["a.cpp"],
        ]),
      ),
      /inline std::mutex& (\w+)/,
    ],
  ])(
    "differ in %s for statics that only share one, also when both fixes are applied at once",
    async (_, files, defined) => {
      const fixes = findingsOf(await checkerWith(files)).flatMap((finding) => finding.fixes());
      const names = fixes.map(({ edits }) => defined.exec(edits.map(({ text }) => text).join("\n"))[1]);
      expect(new Set(names).size).toBe(2);
    },
  );
});

describe("severity", () => {
  const body = "static std::mutex m;\nstd::lock_guard<std::mutex> g(m);\n++shared;";
  const severityWith = async (caller) => {
    const source = twice(body)["a.cpp"].replace(/template void.*\n/g, "") + caller;
    return findingsOf(await checkerWith({ "a.cpp": source })).map(({ severity }) => severity);
  };

  it("is an error only when the source starts threads over two copies", async () => {
    expect(await severityWith("void run() { f<int>(1); f<char>(1); }")).toEqual(["warning"]);
    expect(await severityWith("void run() { std::thread t([] { f<int>(1); }); f<char>(1); t.join(); }")).toEqual([
      "error",
    ]);
  });
});
