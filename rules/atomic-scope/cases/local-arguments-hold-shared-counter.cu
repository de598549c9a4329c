#include <cuda_runtime.h>
#include <thread>
#include <vector>

struct Arguments {
    int* total;
    int count;
};

__global__ void inTurn(Arguments given) {
    atomicAdd(given.total, given.count);  // expect: atomic-scope
}
__global__ void inThreads(Arguments given) {
    atomicAdd(given.total, given.count);  // expect: atomic-scope
}

int main() {
    int* total;
    cudaMallocManaged(&total, sizeof(int));
    for (int gpu = 0; gpu < 4; ++gpu) {
        cudaSetDevice(gpu);
        Arguments own;
        own.total = total;
        own.count = gpu;
        inTurn<<<4, 64>>>(own);
    }
    std::vector<std::thread> workers;
    for (int gpu = 0; gpu < 4; ++gpu)
        workers.emplace_back([=] {
            cudaSetDevice(gpu);
            Arguments own{total, gpu};
            inThreads<<<4, 64>>>(own);
        });
    for (auto& worker : workers) worker.join();
}
