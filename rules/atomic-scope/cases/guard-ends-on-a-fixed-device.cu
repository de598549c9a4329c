#include <cuda_runtime.h>

__global__ void count(unsigned* total) { atomicAdd(total, 1u); }  // expect: atomic-scope
struct OnPeer {
    explicit OnPeer(int d) { cudaSetDevice(d); }
    ~OnPeer() { cudaSetDevice(0); }
};
void run() {
    unsigned* total;
    cudaMallocManaged(&total, 4);
    cudaSetDevice(1);
    {
        OnPeer scope(1);
        count<<<64, 256>>>(total);
    }
    count<<<64, 256>>>(total);
}
