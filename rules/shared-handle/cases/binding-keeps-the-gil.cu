// The product may still be running when the call returns, but no thread comes between the set and the use.
#include <torch/extension.h>
#include <cublas_v2.h>

static cublasHandle_t handle;

void scale(torch::Tensor data, float factor) {
    cublasSetStream(handle, at::cuda::getCurrentCUDAStream());  // note: shared-handle
    cublasSscal(handle, data.numel(), &factor, data.data_ptr<float>(), 1);
}

PYBIND11_MODULE(ops, m) { m.def("scale", &scale); }
