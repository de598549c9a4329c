#include <cstdlib>
#include <mutex>

template <typename T>
T draw() {
    static std::mutex drawing;  // expect: duplicated-static
    std::lock_guard<std::mutex> hold(drawing);
    return T(std::rand());
}

template int draw<int>();
template double draw<double>();
