// Two threads can both pass the test, and the smaller can set last.
__global__ void reverse(float* row) { extern __shared__ float held[]; held[threadIdx.x] = row[threadIdx.x]; }
void run(float* row, int bytes, cudaStream_t stream) {
    static int granted = 0;
    if (bytes > granted) {
        cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);  // expect: shared-handle
        granted = bytes;
    }
    reverse<<<1, 256, bytes, stream>>>(row);
}
