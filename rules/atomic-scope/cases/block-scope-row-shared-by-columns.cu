// Blocks that differ in x share the slot of their row.
__global__ void rows(const int* m, int* sums) {
    int i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
    atomicAdd_block(&sums[blockIdx.y], m[i]);  // expect: atomic-scope
}

void sumRows(const int* m, int* sums) {
    const dim3 grid(8, 16);
    rows<<<grid, 64>>>(m, sums);
}
