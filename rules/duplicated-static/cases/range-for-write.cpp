#include <mutex>
#include <vector>
struct Slot { bool used; };
std::vector<Slot> slots(8);
template <class T> Slot* claim() {
    static std::mutex m; // expect: duplicated-static
    std::lock_guard<std::mutex> g(m);
    for (auto& s : slots) if (!s.used) { s.used = true; return &s; }
    return nullptr;
}
void f() { claim<int>(); claim<char>(); }
