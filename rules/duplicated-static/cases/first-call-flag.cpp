#include <cstring>

char table[64];
void clearTable(char* bytes) { std::memset(bytes, 0, 64); }

template <typename T>
void byFirst() {
    static bool first = true;  // expect: duplicated-static
    if (first) {
        first = false;
        clearTable(table);
    }
}

template <typename T>
void byCount() {
    static int calls;  // expect: duplicated-static
    if (calls++ == 0) std::memset(table, 0, sizeof table);
}

void all() {
    byFirst<int>(), byFirst<long>();
    byCount<int>(), byCount<long>();
}
