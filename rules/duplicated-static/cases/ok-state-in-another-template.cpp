#include <mutex>
#include <vector>

template <typename T>
std::vector<T>& spares() {
    static std::vector<T> list;
    return list;
}

template <typename T>
void keep(T value) {
    static std::mutex keeping;
    std::lock_guard<std::mutex> hold(keeping);
    spares<T>().push_back(value);
}

template void keep<int>(int);
template void keep<float>(float);
