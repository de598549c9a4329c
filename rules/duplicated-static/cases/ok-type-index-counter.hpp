#pragma once
#include <cstddef>
inline std::size_t nextFamily = 0;
template <class T> std::size_t family() {
    static bool assigned = false;
    static std::size_t id;
    if (!assigned) { id = nextFamily++; assigned = true; }
    return id;
}
