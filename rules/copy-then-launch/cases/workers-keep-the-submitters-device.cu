#include <cuda_runtime.h>
#include <thread>
#include <vector>

__constant__ float gain;
__global__ void amplify(float* data) { data[threadIdx.x] *= gain; }

int main(int count, char**) {
    std::vector<std::thread> workers;
    int device = 0;
    cudaGetDevice(&device);
    for (int part = 0; part < count; ++part)
        workers.emplace_back([=] {
            cudaSetDevice(device);
            float* data;
            cudaMalloc(&data, 256);
            float own = 0.5f * part;
            cudaMemcpyToSymbol(gain, &own, sizeof own);  // expect: copy-then-launch
            amplify<<<1, 64>>>(data);
        });
    for (auto& worker : workers) worker.join();
}
