// The function takes no tensor, but makes one, whose later work is on the current stream.
#include <ATen/ATen.h>
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }

at::Tensor ones(int64_t size) {
    at::Tensor out = at::empty({size}, at::kCUDA);
    fill<<<1, 256>>>(out.data_ptr<float>(), 1.0f);  // expect: stray-default-stream
    return out;
}
