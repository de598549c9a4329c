// The table is no tensor, and only the default stream ever touches it.
#include <torch/extension.h>

__global__ void age(int* slots) { slots[threadIdx.x] += 1; }

class Cache {
public:
    void tick() { age<<<1, 64>>>(slots); }

private:
    int* slots;
};

torch::Tensor doubled(torch::Tensor input, Cache* cache) {
    cache->tick();
    return input.mul(2);
}
