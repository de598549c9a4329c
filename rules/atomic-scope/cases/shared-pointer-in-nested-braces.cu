#include <cuda_runtime.h>

struct Out { unsigned* total; };
struct Args { Out out; int n; };
__global__ void count(Args a) { atomicAdd(a.out.total, 1u); }  // expect: atomic-scope
void run(int gpus) {
    unsigned* total;
    cudaMallocManaged(&total, 4);
    for (int d = 0; d < gpus; d++) {
        cudaSetDevice(d);
        Args a = {{total}, 5};
        count<<<64, 256>>>(a);
    }
}
