#include <mutex>
#include <utility>

__constant__ int seed;
static std::mutex seedLock;
__global__ void hash(int* v) { *v ^= seed; }

template <typename Job>
static void exclusively(Job&& job) {
    std::lock_guard<std::mutex> guard(seedLock);
    std::forward<Job>(job)();
}

void hashWith(int s, int* v) {
    exclusively([&] {
        cudaMemcpyToSymbol(seed, &s, sizeof s);
        hash<<<1, 1>>>(v);
    });
}
