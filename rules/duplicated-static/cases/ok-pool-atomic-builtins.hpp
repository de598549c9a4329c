#pragma once
#include <atomic>
#include <mutex>
#include <vector>
extern long liveObjects;
extern long peak;
struct Stats { std::atomic<long> hits; std::atomic<long> misses; };
extern Stats stats;
template <class T> T* take() {
    static std::mutex m;
    static std::vector<T*> spare;
    std::lock_guard<std::mutex> g(m);
    __atomic_fetch_add(&liveObjects, 1, __ATOMIC_RELAXED);
    InterlockedIncrement(&peak);
    if (spare.empty()) { stats.misses++; return new T; }
    ++stats.hits;
    T* p = spare.back(); spare.pop_back(); return p;
}
