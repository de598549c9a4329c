// One list for each T, but one lock for each T and Width.
#include <mutex>
#include <vector>

template <typename T>
std::vector<T>& spares() {
    static std::vector<T> list;
    return list;
}

template <typename T, int Width>
void keep(T value) {
    static std::mutex keeping;  // expect: duplicated-static
    std::lock_guard<std::mutex> hold(keeping);
    spares<T>().push_back(value * Width);
}

template void keep<int, 4>(int);
template void keep<int, 8>(int);
