#include <cuda_runtime.h>

enum class Provider { Cpu, Cuda, Remote, Tensor };

struct Session {
    Provider provider;
    cudaStream_t stream;
    cudaEvent_t downloaded;
    float* results;
    float* onDevice;
    Session() { cudaMallocHost(&results, 256); cudaEventCreate(&downloaded); }
    float run(int batches);
    float runUnevenly(int batches);
};

float Session::run(int batches) {
    for (int batch = 0; batch < batches; ++batch) {
        if (provider == Provider::Tensor || provider == Provider::Cuda) {
            cudaMemcpyAsync(results, onDevice, 256, cudaMemcpyDeviceToHost, stream);
            cudaEventRecord(downloaded, stream);
        }
    }
    if (provider == Provider::Tensor || provider == Provider::Cuda) cudaEventSynchronize(downloaded);
    return results[0];
}

float Session::runUnevenly(int batches) {
    if (provider == Provider::Tensor || provider == Provider::Cuda)
        cudaMemcpyAsync(results, onDevice, 256, cudaMemcpyDeviceToHost, stream);
    if (provider == Provider::Tensor || provider == Provider::Remote) cudaStreamSynchronize(stream);
    return results[0];  // expect: inflight-host-buffer
}
