#include <cuda_runtime.h>

__global__ void scale(const float* in, float* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }

class Scaler {
 public:
  Scaler() : Scaler(256) {}

  void run(const float* host, float* out, cudaStream_t stream) {
    cudaMemcpyAsync(staging_, host, 256 * sizeof(float), cudaMemcpyHostToDevice, stream);
    scale<<<1, 256, 0, stream>>>(staging_, out);
  }

 private:
  explicit Scaler(int count) { cudaMalloc(&staging_, count * sizeof(float)); }

  float* staging_;
};
