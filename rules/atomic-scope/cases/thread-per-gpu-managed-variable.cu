#include <vector>
#include <thread>
#include <cuda_runtime.h>

__managed__ int nextTile;
__device__ int claim() {
    return atomicAdd(&nextTile, 1);  // expect: atomic-scope
}
__global__ void render(int* out) { out[threadIdx.x] = claim(); }
static void worker(int dev) {
    cudaSetDevice(dev);
    int* out;
    cudaMalloc(&out, 256);
    render<<<1, 64>>>(out);
    cudaDeviceSynchronize();
}
int main() {
    std::vector<std::thread> ts;
    for (int d = 0; d < 4; ++d) ts.emplace_back(worker, d);
    for (auto& t : ts) t.join();
}
