#include <mutex>
#include <utility>

static int plans;
static int buffers;
static int calls;

template <class F>
static void locked(int, F&& f) {
    static std::mutex m;
    std::lock_guard<std::mutex> g(m);
    std::forward<F>(f)();
}

void addPlan() {
    locked(calls++, [] { ++plans; });
}
void addBuffer() {
    locked(calls++, [] { ++buffers; });
}
