#include <cstdlib>
char* scratch;
template <class T> void open() {
    static const bool once = [] { scratch = (char*)malloc(4096); return true; }(); // miss: duplicated-static
    (void)once;
}
void f() { open<int>(); open<char>(); }
