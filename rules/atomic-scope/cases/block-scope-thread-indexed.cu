// Every block has the same thread indices.
__global__ void columns(const float* m, float* sums) {
    const int column = threadIdx.x;
    atomicAdd_block(&sums[column], m[blockIdx.x * 64 + column]);  // expect: atomic-scope
}

void sumColumns(const float* m, float* sums) {
    dim3 grid(128), block(64);
    columns<<<grid, block>>>(m, sums);
}
