#include <cuda_runtime.h>

struct Stats { int gpuDone; int cpuDone; };
__global__ void work(Stats* s) { atomicAdd(&s->gpuDone, 1); }
static void cpuShare(Stats& s) {
#pragma omp parallel for
    for (int i = 0; i < 1000; ++i) __sync_fetch_and_add(&s.cpuDone, 1);
}
int main() {
    Stats* s;
    cudaMallocManaged(&s, sizeof *s);
    work<<<8, 64>>>(s);
    cpuShare(*s);
    cudaDeviceSynchronize();
    s->gpuDone += s->cpuDone;
}
