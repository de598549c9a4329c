#include <torch/types.h>

__global__ void zero(float* data) { data[0] = 0; }

void clear(torch::Tensor data) {
    zero<<<1, 1>>>(data.data_ptr<float>());  // note: stray-default-stream
}
