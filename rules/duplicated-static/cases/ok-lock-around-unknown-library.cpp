// Whether the library keeps shared state cannot be seen.
#include <mutex>

void planTransform(int size, int width);

template <typename T>
void plan(int size) {
    static std::mutex planning;  // note: duplicated-static
    std::lock_guard<std::mutex> hold(planning);
    planTransform(size, sizeof(T));
}

template void plan<float>(int);
template void plan<double>(int);
