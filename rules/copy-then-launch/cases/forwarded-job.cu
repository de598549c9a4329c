#include <utility>

__constant__ int seed;
__global__ void hash(int* v) { *v ^= seed; }

template <typename Job>
static void atOnce(Job&& job) {
    
    std::forward<Job>(job)();
}

void hashWith(int s, int* v) {
    atOnce([&] {
        cudaMemcpyToSymbol(seed, &s, sizeof s);  // expect: copy-then-launch
        hash<<<1, 1>>>(v);
    });
}
