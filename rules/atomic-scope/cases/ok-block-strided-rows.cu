#include <cuda_runtime.h>

__global__ void rowNnz(const float* m, int rows, int cols, int* nnz) {
    for (int r = blockIdx.x; r < rows; r += gridDim.x) {
        int& slot = nnz[r];
        for (int c = threadIdx.x; c < cols; c += blockDim.x) {
            if (m[r * cols + c] != 0) atomicAdd_block(&slot, 1);
        }
    }
}
void countRows(const float* m, int rows, int cols, int* nnz) {
    void* args[] = {&m, &rows, &cols, &nnz};
    cudaLaunchKernel((void*)rowNnz, dim3(64), dim3(128), args, 0, 0);
}
