#include <mutex>
#include <utility>

static int plans;

template <class F>
static void locked(F&& f) {
    static std::mutex m;  // expect: duplicated-static
    std::lock_guard<std::mutex> g(m);
    std::forward<F>(f)();
}

void addPlan() {
    auto add = [] { ++plans; };
    locked(add);
}
void dropPlan() {
    auto drop = [] { --plans; };
    locked(std::move(drop));
}
