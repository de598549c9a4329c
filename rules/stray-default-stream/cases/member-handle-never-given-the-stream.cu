// The constructor makes the handle and the stream, and nothing in the class ever joins the two.
#include <cublas_v2.h>
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }

class Gain {
public:
    Gain() {
        cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking);
        cublasCreate(&blas_);
    }
    void apply(float* data, float by) {
        fill<<<1, 256, 0, stream_>>>(data, 1.0f);
        cublasSscal(blas_, 256, &by, data, 1);  // expect: stray-default-stream
    }

private:
    cudaStream_t stream_;
    cublasHandle_t blas_;
};
