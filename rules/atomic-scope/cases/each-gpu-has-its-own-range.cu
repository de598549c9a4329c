#include <cuda_runtime.h>
#include <cstdlib>
#include <utility>

struct Partition {
    std::pair<unsigned, unsigned> select(int gpu) const {
        cudaSetDevice(ids[gpu]);
        return rangeOf(gpu);
    }
    std::pair<unsigned, unsigned> rangeOf(int gpu) const {
        if (gpu >= count) abort();
        return std::make_pair(ranges[gpu].first, ranges[gpu].second);
    }
    int count;
    int* ids;
    std::pair<unsigned, unsigned>* ranges;
};

__global__ void reject(int* rejected, int* neighbours, int* overflow, int* total, unsigned offset) {
    extern __shared__ unsigned owner[];
    unsigned item = blockIdx.x * 32 + threadIdx.y;
    item += offset;
    owner[threadIdx.y] = item;
    __syncthreads();
    atomicAdd(&rejected[item], 1);
    atomicAdd(&neighbours[owner[threadIdx.x]], 1);
#if __CUDA_ARCH__ >= 600
    atomicMax_system(overflow, item);
#else
    atomicMax(overflow, item);
#endif
    atomicAdd(total, 1);  // expect: atomic-scope
}

void rejectAll(int* rejected, int* neighbours, int* overflow, int* total, const Partition& partition) {
    for (int gpu = partition.count - 1; gpu >= 0; --gpu) {
        auto range = partition.select(gpu);
        reject<<<4, dim3(32, 32), 128>>>(rejected, neighbours, overflow, total, range.first);
    }
}
