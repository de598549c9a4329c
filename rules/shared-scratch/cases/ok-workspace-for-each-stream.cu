// The table is static, but each stream has its own entry.
#include <map>
#include <mutex>
__global__ void stage(const float* in, float* work) { work[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void finish(const float* work, float* out) { out[threadIdx.x] = work[255 - threadIdx.x]; }
static float* workspace(cudaStream_t stream) {
    static std::mutex lock;
    static std::map<cudaStream_t, float*> blocks;
    std::lock_guard<std::mutex> guard(lock);
    float*& block = blocks[stream];
    if (!block) cudaMalloc(&block, 1024);
    return block;
}
void mirror(const float* in, float* out, cudaStream_t stream) {
    float* work = workspace(stream);
    stage<<<1, 256, 0, stream>>>(in, work);
    finish<<<1, 256, 0, stream>>>(work, out);
}
