#include <mutex>
static std::mutex lock;
template <class F> static void exclusively(F body) {
    std::lock_guard<std::mutex> guard(lock);
    body();
}
__constant__ int radius;
__global__ void grow(int* v) { *v += radius; }

void dilate(int r, int* v) {
    exclusively([&] {
        cudaMemcpyToSymbol(radius, &r, sizeof r);
        grow<<<1, 1>>>(v);
    });
}
