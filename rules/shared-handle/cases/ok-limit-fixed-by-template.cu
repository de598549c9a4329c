// Each instantiation has its own kernel, and always the same limit.
template <int Tile, class T> __global__ void reverse(T* row) { extern __shared__ float held[]; held[threadIdx.x] = row[threadIdx.x]; }
template <int Tile, class T> void run(T* row, cudaStream_t stream) {
    const size_t bytes = Tile * sizeof(T);
    auto kernel = reverse<Tile, T>;
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    kernel<<<1, 256, bytes, stream>>>(row);
}
void small(float* row, cudaStream_t stream) { run<1024>(row, stream); }
void large(float* row, cudaStream_t stream) { run<16384>(row, stream); }
