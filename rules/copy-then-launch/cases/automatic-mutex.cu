#include <mutex>
__constant__ float alpha;
__global__ void fade(float* v) { v[threadIdx.x] *= alpha; }

void fadeBy(float a, float* v) {
    std::mutex lock;
    std::scoped_lock guard(lock);
    cudaMemcpyToSymbol(alpha, &a, sizeof a);  // expect: copy-then-launch
    fade<<<1, 64>>>(v);
    cudaDeviceSynchronize();
}
