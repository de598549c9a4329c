// The host and a kernel share managed or mapped memory safely.
#include <cstdio>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

__global__ void twice(float* in, float* out, int n) { if (threadIdx.x < n) out[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void firstSlot(int* slots) { slots[0] = 1; }
__global__ void chunk(float* all, int first) { all[first + threadIdx.x] = 1; }
__global__ void signalling(float* out, volatile int* done) {
    out[0] = 1;
    __threadfence_system();
    *done = 1;
}
struct Job { float* in; float* out; int size; };
__global__ void run(const Job* job) { job->out[threadIdx.x] = job->in[threadIdx.x]; }

float readsWhatTheKernelReads(float* out) {
    float* in;
    cudaMallocManaged(&in, 1024);
    twice<<<1, 256>>>(in, out, 256);
    const float first = in[0];
    cudaFree(in);
    return first;
}

float blockingCallsWait(float* in, float* host) {
    float* out;
    cudaMallocManaged(&out, 1024);
    twice<<<1, 256>>>(in, out, 256);
    cudaMemcpy(host, in, 4, cudaMemcpyDeviceToHost);
    out[0] = 0;
    twice<<<1, 256>>>(in, out, 256);
    thrust::sort(thrust::device, out, out + 256);
    return out[0];
}

void otherElements(float* in, int half) {
    int* slots;
    float* out;
    cudaMallocManaged(&slots, 8);
    cudaMallocManaged(&out, 4096);
    firstSlot<<<1, 1>>>(slots);
    slots[1] = 2;
    twice<<<1, 256>>>(in, out, half);
    for (int i = 0; i < half; ++i) out[half + i] = 0;
    for (int i = half; i < 2 * half; ++i) out[i] = 0;
    cudaDeviceSynchronize();
}

void chunkByChunk(int chunks) {
    float* all;
    cudaMallocManaged(&all, chunks * 1024);
    for (int c = 0; c < chunks; ++c) {
        all[c * 256] = 0;
        chunk<<<1, 256>>>(all, c * 256);
    }
    cudaDeviceSynchronize();
}

float pollsTheFlag() {
    float* out;
    int* done;
    cudaHostAlloc(&out, 4, cudaHostAllocMapped);
    cudaHostAlloc(&done, 4, cudaHostAllocMapped);
    signalling<<<1, 1>>>(out, done);
    while (*(volatile int*)done == 0) {}
    return out[0];
}

void readsTheDescription() {
    Job* job;
    cudaMallocManaged(&job, sizeof *job);
    cudaMallocManaged(&job->out, 1024);
    run<<<1, 256>>>(job);
    std::printf("%d\n", job->size);
    cudaDeviceSynchronize();
    std::printf("%f\n", job->out[0]);
}

void ringOfAnySize(float* device, const float* from, int slots, int turns, cudaStream_t* streams) {
    float* ring[8];
    for (int i = 0; i < slots; ++i) cudaMallocHost(&ring[i], 4);
    for (int i = 0; i < turns; ++i) {
        if (i >= slots) cudaStreamSynchronize(streams[i % slots]);
        ring[i % slots][0] = from[i];
        cudaMemcpyAsync(device + i, ring[i % slots], 4, cudaMemcpyHostToDevice, streams[i % slots]);
    }
    cudaDeviceSynchronize();
}
