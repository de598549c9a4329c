#include <cstdlib>
enum State { Fresh, Ready };
char* scratch;
template <class T> void open() {
    static State state = Fresh; // expect: duplicated-static
    if (state == Fresh) { scratch = (char*)malloc(4096); state = Ready; }
}
void f() { open<int>(); open<char>(); }
