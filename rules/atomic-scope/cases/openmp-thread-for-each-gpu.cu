#include <omp.h>
__global__ void count(int* total) { atomicAdd(total, 1); }  // expect: atomic-scope

int main() {
    int* total;
    cudaMallocManaged(&total, sizeof(int));
#pragma omp parallel num_threads(4)
    {
        cudaSetDevice(omp_get_thread_num());
        count<<<8, 64>>>(total);
        cudaDeviceSynchronize();
    }
}
