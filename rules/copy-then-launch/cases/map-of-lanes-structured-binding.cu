#include <map>
#include <cuda_runtime.h>

__constant__ int c_level;
struct Reader { __device__ int operator()() const { return c_level; } };
template <class F> __global__ void apply(int* p, F f) { *p = f(); }
struct Lane { cudaStream_t s; int* out; };
int main() {
    std::map<int, Lane> lanes;
    for (int l = 0; l < 4; ++l) {
        cudaStreamCreate(&lanes[l].s);
        cudaMalloc(&lanes[l].out, 4);
    }
    for (auto& [level, lane] : lanes) {
        cudaMemcpyToSymbolAsync(c_level, &level, 4, 0, cudaMemcpyHostToDevice, lane.s);  // miss: copy-then-launch
        apply<<<1, 1, 0, lane.s>>>(lane.out, Reader{});
    }
    cudaDeviceSynchronize();
}
