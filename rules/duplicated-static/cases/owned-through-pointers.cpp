#include <memory>
#include <mutex>
#include <shared_mutex>

int* const ledger = new int[3];

template <typename T>
void leaked() {
    static std::mutex* m = new std::mutex;  // expect: duplicated-static
    std::lock_guard<std::mutex> hold(*m);
    ledger[0]++;
}

template <typename T>
void owned() {
    static const auto m = std::make_unique<std::mutex>();  // expect: duplicated-static
    m->lock();
    ledger[1]++;
    m->unlock();
}

template <typename T>
void deferred() {
    static std::shared_mutex m;  // expect: duplicated-static
    std::unique_lock hold(m, std::defer_lock);
    hold.lock();
    int& entry = ledger[2];
    entry++;
}

void all() {
    leaked<int>(), leaked<long>();
    owned<int>(), owned<long>();
    deferred<int>(), deferred<long>();
}
