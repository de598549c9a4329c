__global__ void scale(int* v, int* sample) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    v[i] *= 2;
    if (blockIdx.x != 0) return;
    atomicAdd_block(sample, v[i]);
}

void scaleAll(int* v, int* sample) {
    scale<<<32, 64>>>(v, sample);
}
