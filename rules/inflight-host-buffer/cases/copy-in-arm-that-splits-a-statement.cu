#include <cuda_runtime.h>

void computeOnHost(float* results);

float first(bool onGpu, const float* onDevice, cudaStream_t stream) {
    float* results;
    cudaMallocHost(&results, 256);
#ifdef WITH_GPU
    if (onGpu) {
        cudaMemcpyAsync(results, onDevice, 256, cudaMemcpyDeviceToHost, stream);
    } else
#endif
    {
        computeOnHost(results);
    }
#ifdef WITH_GPU
    cudaStreamSynchronize(stream);
#endif
    return results[0];
}

float second(bool onGpu, const float* onDevice, cudaStream_t stream) {
    float* results;
    cudaMallocHost(&results, 256);
#ifdef WITH_GPU
    if (onGpu) {
        cudaMemcpyAsync(results, onDevice, 256, cudaMemcpyDeviceToHost, stream);
    } else
#endif
    {
        computeOnHost(results);
    }
#ifdef WITH_CHECKS
    cudaStreamSynchronize(stream);
#endif
    return results[0];  // expect: inflight-host-buffer
}
