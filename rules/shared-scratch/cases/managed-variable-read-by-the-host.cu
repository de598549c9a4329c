__managed__ float best;
__global__ void find(const float* v) { best = v[0]; }
float top(const float* v, cudaStream_t s) {
  find<<<1, 1, 0, s>>>(v); // miss: shared-scratch
  cudaStreamSynchronize(s);
  return best;
}
