#include <algorithm>
#include <vector>

void send(int* d, cudaStream_t s) {
    std::vector<int> v(64, 1);
    cudaHostRegister(v.data(), 256, cudaHostRegisterDefault);
    cudaMemcpyAsync(d, v.data(), 256, cudaMemcpyHostToDevice, s);
    std::fill(v.begin(), v.end(), 2);  // expect: inflight-host-buffer
    cudaHostUnregister(v.data());
}
