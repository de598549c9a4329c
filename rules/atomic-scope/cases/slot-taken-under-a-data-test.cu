// Comparing loaded values does not confine the code to one block.
__global__ void peaks(const float* v, float top, int* count, int* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (v[i] == top) out[atomicAdd_block(count, 1)] = i;  // expect: atomic-scope
}

void findPeaks(const float* v, float top, int* count, int* out, int blocks) { peaks<<<blocks, 64>>>(v, top, count, out); }
