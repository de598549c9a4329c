#include <cstdlib>
#include <utility>
char* scratch;
template <class T> void open() {
    static bool first = true; // expect: duplicated-static
    if (std::exchange(first, false)) scratch = (char*)malloc(4096);
}
void f() { open<int>(); open<char>(); }
