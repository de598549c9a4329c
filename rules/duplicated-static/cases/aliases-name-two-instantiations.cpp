#include <mutex>

static double total;
using Index = int;
using Weight = float;

template <class T>
static void add(T n) {
    static std::mutex m;  // expect: duplicated-static
    std::lock_guard<std::mutex> g(m);
    total += n;
}

void addIndex(Index n) { add(n); }
void addWeight(Weight n) { add(n); }
