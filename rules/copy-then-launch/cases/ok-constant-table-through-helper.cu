#include <array>
#include <cuda_runtime.h>

__constant__ int c_zigzag[4];
__global__ void scan(int* p) { p[4 + threadIdx.x] = p[c_zigzag[threadIdx.x]]; }
namespace {
constexpr std::array<int, 4> kOrder{0, 2, 1, 3};
template <class C> void upload(const C& c, cudaStream_t s) {
    cudaMemcpyToSymbolAsync(c_zigzag, c.data(), sizeof c, 0, cudaMemcpyHostToDevice, s);
}
}
void reorder(int* p, cudaStream_t s) {
    upload(kOrder, s);
    scan<<<1, 4, 0, s>>>(p);
}
