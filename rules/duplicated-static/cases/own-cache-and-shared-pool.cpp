// The cache multiplies with the lock; the pool that it is filled from does not.
#include <map>
#include <mutex>

struct Pool {
    char* next;
};
Pool pool;

char* carve(Pool* from, long bytes) { return from->next += bytes; }

template <typename T>
char* slotFor(int key) {
    static std::mutex caching;  // expect: duplicated-static
    static std::map<int, char*> cache;
    std::lock_guard<std::mutex> hold(caching);
    return cache[key] = carve(&pool, sizeof(T));
}

template char* slotFor<int>(int);
template char* slotFor<long>(int);
