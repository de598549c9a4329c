#include <atomic>

long counters[8];

template <typename T>
void count(int slot) {
    static std::atomic_flag busy = ATOMIC_FLAG_INIT;  // expect: duplicated-static
    while (busy.test_and_set(std::memory_order_acquire)) {
    }
    counters[slot] += sizeof(T);
    busy.clear(std::memory_order_release);
}

template void count<short>(int);
template void count<long>(int);
