#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <torch/extension.h>

// #define TRACE_RESULTS

static float* download(const float* device, cudaStream_t stream) {
    float* host;
    cudaMallocHost(&host, 4);
    cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, stream);
    return host;
}

float afterNosync(float* device, cudaStream_t stream) {
    float* host = download(device, stream);
    thrust::fill(thrust::cuda::par_nosync.on(stream), device, device + 1, 0.0f);
    return *host;  // expect: inflight-host-buffer
}

float nonBlockingTensor(const at::Tensor& onGpu) {
    auto onHost = onGpu.to(at::kCPU, /*non_blocking=*/true);
    return onHost.data_ptr<float>()[0];  // expect: inflight-host-buffer
}

float afterVectorDownload(const float* device, const thrust::device_vector<float>& sums) {
    float* host = download(device, 0);
    thrust::host_vector<float> copied = sums;
    return *host;
}

void traced(const float* device, cudaStream_t stream) {
    float* host = download(device, stream);
#ifdef TRACE_RESULTS
    printf("%f\n", host[0]);  // note: inflight-host-buffer
#endif
    cudaFreeHost(host);
}
