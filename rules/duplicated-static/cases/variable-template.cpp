#include <mutex>

template <typename T>
std::mutex typeLock;  // expect: duplicated-static

long liveObjects;

template <typename T>
void created() {
    std::lock_guard<std::mutex> hold(typeLock<T>);
    ++liveObjects;
}

template void created<int>();
template void created<float>();
