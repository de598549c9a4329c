#include <cstdlib>

char* arena;
static void makeArena() { arena = static_cast<char*>(std::calloc(1, 4096)); }
template <int N> char* slot() {
    static bool initialized = false;  // expect: duplicated-static
    if (!initialized) {
        makeArena();
        initialized = true;
    }
    return arena + N;
}
char* first() { return slot<0>(); }
char* second() { return slot<64>(); }
