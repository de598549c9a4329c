#include <cub/cub.cuh>
static void* temp = nullptr; static size_t capacity = 0; static float* total;
void sum(const float* in, int n, float* out, cudaStream_t s) {
  size_t need = 0;
  cub::DeviceReduce::Sum(nullptr, need, in, out, n, s);
  if (need > capacity) { cudaFree(temp); cudaMalloc(&temp, need); capacity = need; }
  cub::DeviceReduce::Sum(temp, need, in, out, n, s); // expect: shared-scratch
}
