#include <cuda_runtime.h>
#include <thread>
#include <vector>

__constant__ float gain;
__global__ void amplify(float* x) { x[threadIdx.x] *= gain; }
static void work(int device, float g, float* x) {
    if (device < 0) cudaGetDevice(&device);
    cudaSetDevice(device);
    cudaMemcpyToSymbol(gain, &g, sizeof g);
    amplify<<<1, 64>>>(x);
    cudaDeviceSynchronize();
}
int main() {
    float* x[4]; float g[4] = {1, 2, 3, 4};
    std::vector<std::thread> ts;
    for (int d = 0; d < 4; d++) ts.emplace_back(work, d, g[d], x[d]);
    for (auto& t : ts) t.join();
}
