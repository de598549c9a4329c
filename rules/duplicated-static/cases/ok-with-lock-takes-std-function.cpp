#include <mutex>
#include <map>
#include <functional>

static std::map<int, int> plans;
static void lockedImpl(const std::function<void()>& f) {
    static std::mutex m;
    std::lock_guard<std::mutex> g(m);
    f();
}
template <class F> static void locked(F&& f) {
    lockedImpl(f);
}
void addPlan(int n) { locked([&] { plans[n] = n * 2; }); }
void dropPlan(int n) { locked([&] { plans.erase(n); }); }
