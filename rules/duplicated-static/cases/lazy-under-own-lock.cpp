#include <mutex>
int* config;
template <class T> int get() {
    static std::mutex m; // expect: duplicated-static
    std::lock_guard<std::mutex> g(m);
    if (!config) config = new int(4);
    return *config;
}
void f() { get<int>(); get<char>(); }
