constexpr int kBlocks = 1;

__global__ void total(const int* v, int* out) {
    atomicAdd_block(out, v[threadIdx.x]);
}

void sum(const int* v, int* out) {
    dim3 grid(kBlocks);
    total<<<grid, 256>>>(v, out);
}
