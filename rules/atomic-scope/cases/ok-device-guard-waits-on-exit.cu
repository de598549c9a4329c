#include <vector>
#include <cuda_runtime.h>

struct OnDevice {
    explicit OnDevice(int d) { cudaSetDevice(d); }
    ~OnDevice() { cudaDeviceSynchronize(); }
};
__global__ void sample(unsigned* hits) { atomicAdd(hits, 1u); }
unsigned estimate(const std::vector<int>& devices) {
    unsigned* hits;
    cudaMallocManaged(&hits, 4);
    *hits = 0;
    for (int d : devices) {
        OnDevice turn(d);
        sample<<<8, 64>>>(hits);
    }
    return __sync_add_and_fetch(hits, 1);
}
