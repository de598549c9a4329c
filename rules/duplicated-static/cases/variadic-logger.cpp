#include <cstdio>
#include <mutex>
char line[256];
template <class... A> void logf(const char* f, A... a) {
    static std::mutex m; // expect: duplicated-static
    std::lock_guard<std::mutex> g(m);
    snprintf(line, sizeof line, f, a...); puts(line);
}
void start() { logf("a", 1); logf("b", 1, 2.0); }
