#include <mutex>

static int total;
namespace {
template <class T> void add(T x) {
    static std::mutex m;
    std::lock_guard<std::mutex> g(m);
    total += x;
}
}
int main() { add<int>(1); add<int>(2); }
