#include <cstdio>

__constant__ int row;
__global__ void label(int* v) { v[threadIdx.x] = row; }

int main(int argc, char**) {
    int* v;
    int last = argc - 1;
    cudaMalloc(&v, 128 * sizeof(int));
#pragma omp parallel sections
    {
#pragma omp section
        {
            cudaMemcpyToSymbol(row, &argc, sizeof argc);
            label<<<1, 64>>>(v);
        }
#pragma omp section
        {
            std::printf("%d\n", last);
        }
    }
}
