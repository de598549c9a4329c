#include <mutex>
#include <string>

static std::string journal;
static const auto append = [](auto value) {
    static std::mutex m;  // expect: duplicated-static
    std::lock_guard<std::mutex> g(m);
    journal += std::to_string(value);
};
void logCount(int n) {
    append(n);
}
void logTime(double t) {
    append(t);
}
