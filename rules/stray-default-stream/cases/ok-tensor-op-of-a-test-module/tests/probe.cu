// Only the project's tests load this module.
#include <torch/extension.h>

__global__ void number(int* out) { out[threadIdx.x] = threadIdx.x; }

void numbered(torch::Tensor out) {
    number<<<1, 64>>>(out.data_ptr<int>());  // note: stray-default-stream
}

PYBIND11_MODULE(probe, m) { m.def("numbered", &numbered); }
