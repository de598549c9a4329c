#include <mutex>
#include <map>

static std::map<int, int> plans;
template <class F> static void locked(F&& f) {
    static std::mutex m;  // expect: duplicated-static
    std::lock_guard<std::mutex> g(m);
    f();
}
void addPlan(int n) {
    locked([&] { plans[n] = n * 2; });
}
void dropPlan(int n) {
    locked([&] { plans.erase(n); });
}
