#include <omp.h>
static omp_lock_t rowLock;
__constant__ int row;
__global__ void label(int* v) { v[threadIdx.x] = row; }

int main() {
    int* v;
    cudaMalloc(&v, 16 * 64 * sizeof(int));
    omp_init_lock(&rowLock);
#pragma omp parallel for
    for (int r = 0; r < 16; ++r) {
        omp_set_lock(&rowLock);
        cudaMemcpyToSymbol(row, &r, sizeof r);
        label<<<1, 64>>>(v + r * 64);
        omp_unset_lock(&rowLock);
    }
}
