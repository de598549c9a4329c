#include <algorithm>
#include <functional>
#include <future>
#include <vector>
#include <cuda_runtime.h>

static float* download(const float* d, cudaStream_t s) {
    float* h;
    cudaMallocHost(&h, 4);
    cudaMemcpyAsync(h, d, 4, cudaMemcpyDeviceToHost, s);
    return h;
}

float byAlgorithm(const float* d, std::vector<cudaStream_t>& lanes) {
    float* h = download(d, lanes[1]);
    std::for_each(lanes.begin(), lanes.end(), cudaStreamSynchronize);
    return *h;
}

float byInvoke(const float* d, cudaStream_t s) {
    float* h = download(d, s);
    std::invoke(cudaStreamSynchronize, s);
    return *h;
}

static constexpr auto settle = cudaStreamSynchronize;
float byAlias(const float* d, cudaStream_t s) {
    float* h = download(d, s);
    settle(s);
    return *h;
}

float byThread(const float* d, cudaStream_t s) {
    float* h = download(d, s);
    std::async([s] { cudaStreamSynchronize(s); }).get();
    return *h;
}

static void arrived(void* promise) { static_cast<std::promise<void>*>(promise)->set_value(); }
float byHostFunction(const float* d, cudaStream_t s) {
    std::promise<void> promise;
    auto future = promise.get_future();
    float* h = download(d, s);
    cudaLaunchHostFunc(s, arrived, &promise);
    future.wait();
    return *h;
}
