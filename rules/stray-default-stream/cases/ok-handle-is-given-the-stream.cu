// Both handles are set to the stream before their first work.
#include <cublas_v2.h>
#include <cufft.h>
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }

void spectrum(float* data, cufftComplex* out, float by, cudaStream_t stream) {
    cublasHandle_t blas;
    cublasCreate(&blas);
    cublasSetStream(blas, stream);
    cufftHandle plan;
    cufftPlan1d(&plan, 256, CUFFT_R2C, 1);
    cufftSetStream(plan, stream);
    fill<<<1, 256, 0, stream>>>(data, 1.0f);
    cublasSscal(blas, 256, &by, data, 1);
    cufftExecR2C(plan, data, out);
}
