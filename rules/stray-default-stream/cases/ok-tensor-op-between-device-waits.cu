// Slow, but ordered: the host waits for the device before and after the launch.
#include <torch/extension.h>
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

void scaleTensor(torch::Tensor values, double by) {
    cudaDeviceSynchronize();
    scale<<<1, 256>>>(values.data_ptr<float>(), by);
    cudaDeviceSynchronize();
}
