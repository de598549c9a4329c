#include <mutex>
#include <cuda_runtime.h>

__constant__ int c_pivot;
__global__ void split(int* k) { *k = *k < c_pivot; }
namespace detail {
inline std::unique_lock<std::mutex> acquire() {
    static std::mutex m;
    return std::unique_lock<std::mutex>(m);
}
}
void partition(int pivot, int* k, cudaStream_t s) {
    (void)detail::acquire();
    cudaMemcpyToSymbolAsync(c_pivot, &pivot, 4, 0, cudaMemcpyHostToDevice, s);  // expect: copy-then-launch
    split<<<1, 1, 0, s>>>(k);
    cudaStreamSynchronize(s);
}
