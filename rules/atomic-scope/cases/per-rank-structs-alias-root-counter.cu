#include <vector>
#include <cuda_runtime.h>

struct Rank { int dev; int* arrived; };
__global__ void arrive(int* c) {
    atomicAdd(c, 1);  // miss: atomic-scope
}
int main() {
    int* root;
    cudaSetDevice(0);
    cudaMalloc(&root, 4);
    std::vector<Rank> ranks;
    for (int d = 0; d < 4; ++d) ranks.push_back({d, root});
    for (const auto& [dev, arrived] : ranks) {
        cudaSetDevice(dev);
        if (dev) cudaDeviceEnablePeerAccess(0, 0);
        arrive<<<1, 32>>>(arrived);
    }
}
