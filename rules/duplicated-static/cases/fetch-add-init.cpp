#include <atomic>
#include <cstdlib>
char* scratch;
template <class T> void open() {
    static std::atomic<int> users{0}; // expect: duplicated-static
    if (users.fetch_add(1) == 0) scratch = (char*)malloc(4096);
}
void f() { open<int>(); open<char>(); }
