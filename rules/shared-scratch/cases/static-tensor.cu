#include <torch/extension.h>
__global__ void tr(const float* in, float* out) { out[threadIdx.x] = in[63 - threadIdx.x]; }
void flip(at::Tensor v) {
  static at::Tensor scratch = at::empty({64}, v.options());
  auto s = at::cuda::getCurrentCUDAStream();
  tr<<<1, 64, 0, s>>>(v.data_ptr<float>(), scratch.data_ptr<float>()); // miss: shared-scratch
  tr<<<1, 64, 0, s>>>(scratch.data_ptr<float>(), v.data_ptr<float>());
}
