#include <map>
#include <mutex>
std::map<int, int> uses = {{1, 0}};
template <class T> void touch(int k) {
    static std::mutex m; // expect: duplicated-static
    std::lock_guard<std::mutex> g(m);
    auto it = uses.find(k);
    if (it != uses.end()) it->second++;
}
void f() { touch<int>(1); touch<char>(1); }
