#include <cstdlib>
#include <mutex>
#include <set>
#include <string>
std::set<std::string> known;
long loadParam(const char* n, long d) { known.insert(n); const char* s = getenv(n); return s ? atol(s) : d; }
#define PARAM(name, d) long param##name() { static bool loaded; static long v; if (!loaded) { v = loadParam(#name, d); loaded = true; } return v; }
PARAM(Threads, 4)
PARAM(Depth, 2)
int main() { return paramThreads() + paramDepth(); }
