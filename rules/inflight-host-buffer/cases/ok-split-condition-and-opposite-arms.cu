#include <cuda_runtime.h>

void computeOnHost(float* results);
float fetch(const float* onDevice, cudaStream_t stream, bool timed) {
    float* results;
    cudaMallocHost(&results, 256);
    if (timed
#ifdef ASYNC
        && stream
#endif
    ) computeOnHost(results);
#ifdef ASYNC
    cudaMemcpyAsync(results, onDevice, 256, cudaMemcpyDeviceToHost, stream);
#endif
#ifndef ASYNC
    computeOnHost(results);
#endif
    cudaStreamSynchronize(stream);
    return results[0];
}
