#include <cstdlib>
#include <mutex>

void* arena;

static void createArena() { arena = std::malloc(1 << 20); }

template <typename T>
T* slot(int index) {
    static std::once_flag created;  // expect: duplicated-static
    std::call_once(created, createArena);
    return static_cast<T*>(arena) + index;
}

float first() { return *slot<float>(0) + *slot<int>(1); }
