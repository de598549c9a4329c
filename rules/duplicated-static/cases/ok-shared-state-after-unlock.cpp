#include <mutex>
#include <map>
#include <atomic>

static std::atomic<long> calls;
template <class T> T cachedRoot(int n) {
    static std::mutex m;
    static std::map<int, T> cache;
    std::unique_lock<std::mutex> g(m);
    T v = cache.try_emplace(n, T(1) / n).first->second;
    g.unlock();
    ++calls;
    return v;
}
template float cachedRoot<float>(int);
template double cachedRoot<double>(int);
