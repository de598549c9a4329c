#include <omp.h>

__constant__ int row;
__global__ void label(int* v) { v[threadIdx.x] = row; }

int main(int argc, char**) {
    int* v;
    cudaMalloc(&v, 64 * sizeof(int));
#pragma omp parallel num_threads(1)
    {
        cudaMemcpyToSymbol(row, &argc, sizeof argc);
        label<<<1, 64>>>(v);
    }
#pragma omp parallel if (0)
    {
        cudaMemcpyToSymbol(row, &argc, sizeof argc);
        label<<<1, 64>>>(v);
    }
#pragma omp parallel master
    {
        cudaMemcpyToSymbol(row, &argc, sizeof argc);
        label<<<1, 64>>>(v);
    }
#pragma omp parallel
    if (omp_get_thread_num() == 0) {
        cudaMemcpyToSymbol(row, &argc, sizeof argc);
        label<<<1, 64>>>(v);
    }
}
