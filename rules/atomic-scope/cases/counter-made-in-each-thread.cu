#include <cuda_runtime.h>
#include <thread>
#include <vector>

struct Counter {
    int* data() { return static_cast<int*>(storage.ptr); }
    cudaPitchedPtr storage;
};

__global__ void tally(int* total) { atomicAdd(total, 1); }
__global__ void count(int* total) {
    atomicAdd(total, 1);  // expect: atomic-scope
}

static void tallyHere() {
    Counter own;
    tally<<<4, 64>>>(own.data());
}

int main() {
    std::vector<std::thread> workers;
    Counter shared;
    for (int gpu = 0; gpu < 4; ++gpu)
        workers.emplace_back([&shared, gpu] {
            cudaSetDevice(gpu);
            tallyHere();
            count<<<4, 64>>>(shared.data());
        });
    for (auto& worker : workers) worker.join();
#pragma omp parallel for
    for (int gpu = 0; gpu < 4; ++gpu) {
        cudaSetDevice(gpu);
        Counter own;
        tally<<<4, 64>>>(own.data());
    }
}
