// The language runs the initialiser once, under a lock of its own.
#include <mutex>

int tableSize;

inline void ensureTable() {
    static bool done = [] {
        tableSize = 64;
        return true;
    }();
    (void)done;
}

template <typename T>
void launch(T* calls) {
    static std::mutex launching;
    std::lock_guard<std::mutex> hold(launching);
    ensureTable();
    ++*calls;
}

template void launch<int>(int*);
template void launch<long>(long*);
