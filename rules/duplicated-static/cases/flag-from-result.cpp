#include <cstdlib>
char* scratch;
bool setUp() { scratch = (char*)malloc(4096); return scratch; }
template <class T> void open() {
    static bool ready = false; // expect: duplicated-static
    if (!ready) ready = setUp();
}
void f() { open<int>(); open<char>(); }
