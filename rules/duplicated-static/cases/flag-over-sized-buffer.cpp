#include <cstdlib>
void* scratch;
int table[16];
template <class T> void prepare() {
    static bool ready = false; // expect: duplicated-static
    if (!ready) { scratch = calloc(64, sizeof(T)); ready = true; }
}
template <class T> void fillTable() {
    static bool ready = false; // expect: duplicated-static
    if (!ready) { for (int i = 0; i < 16; i++) table[i] = i * sizeof(T); ready = true; }
}
void f() { prepare<int>(); prepare<char>(); fillTable<int>(); fillTable<char>(); }
