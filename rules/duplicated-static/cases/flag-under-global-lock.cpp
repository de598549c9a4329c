#include <mutex>
#include <vector>
std::mutex big;
std::vector<int> table;
template <class T> void prepare() {
    std::lock_guard<std::mutex> g(big);
    static bool ready = false; // expect: duplicated-static
    if (!ready) { table.assign(64, 0); ready = true; }
}
void f() { prepare<int>(); prepare<char>(); }
