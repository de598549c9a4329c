#include <thread>
#include <vector>
__constant__ int rankId;
__global__ void stamp(int* v) { *v = rankId; }
static void worker(int gpu) {
    cudaSetDevice(gpu);
    int* v;
    cudaMalloc(&v, sizeof(int));
    cudaMemcpyToSymbol(rankId, &gpu, sizeof gpu);
    stamp<<<1, 1>>>(v);
}

int main() {
    int n;
    cudaGetDeviceCount(&n);
    std::vector<std::thread> pool;
    for (int g = 0; g < n; ++g) pool.emplace_back(worker, g);
    for (auto& t : pool) t.join();
}
