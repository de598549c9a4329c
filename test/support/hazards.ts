/** Small sources for the tests of everything around the rules. */

/** A duplicated-static finding on line 4, with a fix. `above` goes on a new line before it, `beside` after it. */
export function lockPerType(name = "add", { above = "", beside = "" } = {}) {
  return `#include <mutex>
long ${name}Total;
template <typename T> void ${name}() {
${above && `  ${above}\n`}  static std::mutex ${name}Lock;${beside && ` ${beside}`}
  std::lock_guard<std::mutex> guard(${name}Lock);
  ${name}Total += sizeof(T);
}
template void ${name}<float>();
template void ${name}<double>();
`;
}

/** A duplicated-static finding on line 4 of log.h, which only the two other files explain. */
export const LOCK_PER_UNIT = {
  "include/log.h": `#include <mutex>
extern long logged;
static void note() {
  static std::mutex logLock;
  std::lock_guard<std::mutex> guard(logLock);
  logged += 1;
}
`,
  "src/read.cpp": '#include "../include/log.h"\nlong logged;\nvoid readBlock() { note(); }\n',
  "src/write.cpp": '#include "../include/log.h"\nvoid writeBlock() { note(); }\n',
};

/** A duplicated-static finding on line 4 of solve.c, if the build compiles it twice. */
export const LOCK_PER_VARIANT = `#include <pthread.h>
extern double scratch;
void solve(void) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  scratch += 1;
  pthread_mutex_unlock(&lock);
}
`;

/** An unrecorded-event finding on line 7. `wait` is the function that waits. */
export function unrecordedWait(wait = "cudaStreamWaitEvent") {
  return `__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }
void pipeline(int* v, int* out, cudaStream_t writer, cudaStream_t reader) {
  cudaEvent_t ready;
  cudaEventCreate(&ready);
  produce<<<1, 1, 0, writer>>>(v);
  ${wait}(reader, ready, 0);
  consume<<<1, 1, 0, reader>>>(v, out);
}
`;
}

const bytes = (text) => Buffer.from(text, "latin1");

/** The same source as different editors save it. Each adds one first line, a comment. */
export const ENCODINGS = {
  "UTF-8 with emoji": (text) => Buffer.from(`// größe 🚀\n${text}`),
  "UTF-8 with a BOM and CRLF": (text) => Buffer.from(`\ufeff// größe\n${text}`.replaceAll("\n", "\r\n")),
  "mixed line ends": (text) => Buffer.from(`// mixed\r\n${text}`),
  "no last newline": (text) => Buffer.from(`// cut\n${text.trimEnd()}`),
  "UTF-16 LE": (text) => Buffer.from(`\ufeff// 表 🚀\n${text}`, "utf16le"),
  "UTF-16 BE": (text) => Buffer.from(`\ufeff// 表 🚀\n${text}`, "utf16le").swap16(),
  "UTF-16 LE without a BOM": (text) => Buffer.from(`// größe\n${text}`, "utf16le"),
  "UTF-16 BE without a BOM": (text) => Buffer.from(`// größe\n${text}`, "utf16le").swap16(),
  "Latin-1": (text) => bytes(`// gr\xf6\xdfe f\xfcr caf\xe9\n${text}`),
  // The last character of each of these ends in the byte of a backslash.
  "Shift-JIS": (text) => bytes(`// \x83\x65\x83\x58\x83\x67\x89\xc2\x94\x5c\n${text}`),
  GBK: (text) => bytes(`// \xd6\xd0\xce\xc4\xd5\x5c\n${text}`),
};
