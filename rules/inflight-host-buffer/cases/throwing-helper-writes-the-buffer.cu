#include <cuda_runtime.h>
#include <stdexcept>

[[noreturn]] static void fail(float* buffer) { buffer[0] = 0; throw std::runtime_error("bad"); }
void send(float* device, cudaStream_t s, bool ok) {
    float* host; cudaMallocHost(&host, 4096);
    cudaMemcpyAsync(device, host, 4096, cudaMemcpyHostToDevice, s);
    if (!ok) fail(host);  // expect: inflight-host-buffer
    cudaStreamSynchronize(s);
}
