// One lock, and all of the work on the legacy default stream.
#include <mutex>
__global__ void stage(const float* in, float* work) { work[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void finish(const float* work, float* out) { out[threadIdx.x] = work[255 - threadIdx.x]; }
void mirror(const float* in, float* out) {
    static std::mutex lock;
    static float* work = nullptr;
    std::lock_guard<std::mutex> guard(lock);
    if (!work) cudaMalloc(&work, 1024);
    stage<<<1, 256>>>(in, work);
    finish<<<1, 256>>>(work, out);
}
