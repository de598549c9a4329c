#include <mutex>

int total;
std::mutex& sharedLock() { static std::mutex m; return m; }
template <class T> void add(T x) {
    static std::mutex& m = sharedLock();
    std::scoped_lock g(m);
    total += x;
}
template void add(int);
template void add(char);
