// The limit is always the most that the GPU allows.
__global__ void reverse(float* row) { extern __shared__ float held[]; held[threadIdx.x] = row[threadIdx.x]; }
void run(float* row, int bytes, cudaStream_t stream) {
    int device, most;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
    cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, most);
    reverse<<<1, 256, bytes, stream>>>(row);
}
