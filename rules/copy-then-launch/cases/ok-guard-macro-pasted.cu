#include <mutex>
#define CAT2(a, b) a##b
#define CAT(a, b) CAT2(a, b)
#define LOCKED(m) std::lock_guard<std::mutex> CAT(guard_, __LINE__)(m)
static std::mutex biasLock;
__constant__ float bias;
__global__ void lift(float* v) { v[threadIdx.x] += bias; }

void liftBy(float b, float* v) {
    LOCKED(biasLock);
    cudaMemcpyToSymbol(bias, &b, sizeof b);
    lift<<<1, 64>>>(v);
}
