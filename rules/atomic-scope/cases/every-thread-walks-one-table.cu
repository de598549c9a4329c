#include <cuda_runtime.h>
#include <thread>
#include <vector>

__global__ void count(unsigned* total) { atomicAdd(total, 1u); }  // expect: atomic-scope
void run(unsigned** layers, int gpus, int n) {
    std::vector<std::thread> ts;
    for (int d = 0; d < gpus; d++)
        ts.emplace_back([=] {
            cudaSetDevice(d);
            for (int l = 0; l < n; l++) count<<<64, 256>>>(layers[l]);
            cudaDeviceSynchronize();
        });
    for (auto& t : ts) t.join();
}
