#pragma once
#include <atomic>
#include <mutex>
using Counter = std::atomic<int>;
inline Counter nextId{0};
template <class T> int typeId() {
    static std::once_flag once;
    static int id;
    std::call_once(once, [] { id = nextId++; });
    return id;
}
