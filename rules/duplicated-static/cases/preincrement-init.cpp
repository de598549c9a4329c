#include <cstdlib>
char* scratch;
template <class T> void open() {
    static int users; // expect: duplicated-static
    if (++users == 1) scratch = (char*)malloc(4096);
}
void f() { open<int>(); open<char>(); }
