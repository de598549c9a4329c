#include <cuda_runtime.h>

void log(int level, const char* text);
float fetch(const float* onDevice, cudaStream_t stream) {
    float* results;
    cudaMallocHost(&results, 256);
    log(
#ifdef DEBUG
        3,  "debug"
#else
        0, "release"
#endif
    );
    cudaMemcpyAsync(results, onDevice, 256, cudaMemcpyDeviceToHost, stream);
#ifdef DEBUG
    cudaStreamSynchronize(stream);
#endif
    return results[0];  // expect: inflight-host-buffer
}
