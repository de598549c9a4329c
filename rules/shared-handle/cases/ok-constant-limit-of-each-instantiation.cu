template <int Bytes>
__global__ void sweep(float* v) {
  extern __shared__ float tile[];
  *v = tile[0];
}

void sweepTwice(float* v, cudaStream_t stream) {
  constexpr int kSmall = 50 * 1024, kLarge = 90 * 1024;
  cudaFuncSetAttribute(&sweep<kSmall>, cudaFuncAttributeMaxDynamicSharedMemorySize, kSmall);
  cudaFuncSetAttribute(&sweep<kLarge>, cudaFuncAttributeMaxDynamicSharedMemorySize, kLarge);
  sweep<kSmall><<<1, 1, kSmall, stream>>>(v);
  sweep<kLarge><<<1, 1, kLarge, stream>>>(v);
}
