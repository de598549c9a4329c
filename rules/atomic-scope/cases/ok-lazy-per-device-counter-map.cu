#include <map>
#include <cuda_runtime.h>

__global__ void tally(int* c) { atomicAdd(c, 1); }
static int* counterFor(int dev) {
    static std::map<int, int*> table;
    auto [it, fresh] = table.try_emplace(dev, nullptr);
    if (fresh) cudaMallocManaged(&it->second, 4);
    return it->second;
}
void tallyAll(int gpus) {
    for (int d = 0; d < gpus; ++d) {
        cudaSetDevice(d);
        tally<<<8, 64>>>(counterFor(d));
    }
}
