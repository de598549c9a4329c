#include <cuda_runtime.h>
#include <thread>
#include <vector>

namespace plane {
void choose(int gpu) { cudaSetDevice(gpu); }
}
namespace volume {
using plane::choose;
}

__constant__ float gain;
__global__ void amplify(float* data) { data[threadIdx.x] *= gain; }

int main(int count, char**) {
    std::vector<std::thread> workers;
    for (int gpu = 0; gpu < count; ++gpu)
        workers.emplace_back([=] {
            volume::choose(gpu);
            float* data;
            cudaMalloc(&data, 256);
            float own = 0.5f * gpu;
            cudaMemcpyToSymbol(gain, &own, sizeof own);
            amplify<<<1, 64>>>(data);
        });
    for (auto& worker : workers) worker.join();
}
