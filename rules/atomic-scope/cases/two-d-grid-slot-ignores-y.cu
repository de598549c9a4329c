struct View {
    float* data;
    int stride;
    __device__ float& operator()(int r, int c) const { return data[r * stride + c]; }
};
__global__ void rowSums(View in, View out) {
    float v = in(blockIdx.x, blockIdx.y * blockDim.x + threadIdx.x);
    atomicAdd_block(&out(blockIdx.x, 0), v);  // expect: atomic-scope
}
void sumRows(View in, View out, int rows) {
    dim3 grid(rows, 8);
    rowSums<<<grid, 128>>>(in, out);
}
