#pragma once
#include <mutex>
#include <vector>

inline std::vector<int> table;
inline void buildTable() { table.assign(256, 1); }
template <class T> T lookup(int i) {
    static std::once_flag once;  // expect: duplicated-static
    std::call_once(once, [] { buildTable(); });
    return T(table[i]);
}
