#include <atomic>

int slots[4];

template <typename T>
void spin() {
    static std::atomic<bool> busy{false};  // expect: duplicated-static
    while (busy.exchange(true)) {
    }
    slots[0]++;
    busy = false;
}

template <typename T>
void firstOnly() {
    static std::atomic<bool> started(false);  // expect: duplicated-static
    if (!started.exchange(true)) slots[1] = 0;
}

template <typename T>
void compareAndSwap() {
    static std::atomic<int> word{0};  // expect: duplicated-static
    int expected = 0;
    while (!word.compare_exchange_weak(expected, 1)) expected = 0;
    slots[2]++;
    word.store(0);
}

void all() {
    spin<int>(), spin<long>();
    firstOnly<int>(), firstOnly<long>();
    compareAndSwap<int>(), compareAndSwap<long>();
}
