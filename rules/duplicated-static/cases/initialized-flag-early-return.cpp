#include <map>

std::map<int, int> handles;

template <int Rank>
void prepare() {
    static bool ready = false;  // expect: duplicated-static
    if (ready) return;
    ready = true;
    handles.clear();
}

void prepareAll() {
    prepare<2>();
    prepare<3>();
}
