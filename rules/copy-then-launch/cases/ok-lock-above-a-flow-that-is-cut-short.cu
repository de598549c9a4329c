// The entry holds a lock, so far above the copy that no one flow shows both.
#include <mutex>

__constant__ float taps[8];
__global__ void fir(float* data) { data[threadIdx.x] *= taps[threadIdx.x % 8]; }

static std::mutex gpuMutex;

static void filter(const float* weights, float* data) {
    cudaMemcpyToSymbol(taps, weights, sizeof(taps));  // note: copy-then-launch
    fir<<<1, 64>>>(data);
}

struct Job {
    void (*run)(const float*, float*);
};
void runJob(Job job, const float* weights, float* data);

void smooth(const float* weights, float* data) {
    std::lock_guard<std::mutex> guard(gpuMutex);
    runJob(Job{filter}, weights, data);
}
