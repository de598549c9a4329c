#include <mutex>
#include <atomic>

class Spin {
    std::atomic<bool> held_{false};
public:
    void lock() { while (held_.exchange(true)) {} }
    void unlock() { held_ = false; }
};
template <class T> Spin arenaLock;  // expect: duplicated-static
static size_t arenaTop;
template <class T> size_t reserve(size_t n) {
    std::lock_guard<Spin> g(arenaLock<T>);
    return arenaTop += n * sizeof(T);
}
size_t ints(size_t n) { return reserve<int>(n); }
size_t reals(size_t n) { return reserve<double>(n); }
