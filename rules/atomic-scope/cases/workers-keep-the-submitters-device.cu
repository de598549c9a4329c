#include <cuda_runtime.h>
#include <thread>
#include <vector>

__global__ void tally(int* total) { atomicAdd(total, 1); }

void tallyAll(int* total, int parts) {
    std::vector<std::thread> workers;
    for (int part = 0; part < parts; ++part) {
        int device = 0;
        cudaGetDevice(&device);
        workers.emplace_back([=] {
            cudaSetDevice(device);
            tally<<<4, 64>>>(total);
        });
    }
    for (auto& worker : workers) worker.join();
}
