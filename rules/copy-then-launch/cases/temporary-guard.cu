#include <mutex>
#define LOCKED(m) std::lock_guard<std::mutex>{m}
static std::mutex biasLock;
__constant__ float bias;
__global__ void lift(float* v) { v[threadIdx.x] += bias; }

void liftBy(float b, float* v) {
    LOCKED(biasLock);
    cudaMemcpyToSymbol(bias, &b, sizeof b);  // expect: copy-then-launch
    lift<<<1, 64>>>(v);
}
