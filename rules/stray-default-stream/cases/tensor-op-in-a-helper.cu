// The launcher sees only pointers. Its caller has tensors, whose work belongs on the current stream.
#include <torch/extension.h>
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

static void launchScale(float* data, float by) {
    scale<<<1, 256>>>(data, by);  // expect: stray-default-stream
}

void scaleTensor(at::Tensor values, double by) { launchScale(values.data_ptr<float>(), by); }

void scaleOnCurrent(at::Tensor values, double by) {
    scale<<<1, 256, 0, at::cuda::getCurrentCUDAStream()>>>(values.data_ptr<float>(), by);
}
