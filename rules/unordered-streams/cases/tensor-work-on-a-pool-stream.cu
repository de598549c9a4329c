// The side stream has not waited for the current stream, which made the tensor.
#include <torch/extension.h>
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

void scaleAside(torch::Tensor values) {
    auto side = at::cuda::getStreamFromPool();
    scale<<<1, 256, 0, side>>>(values.data_ptr<float>(), 2.0f);  // expect: unordered-streams
    side.synchronize();
}
