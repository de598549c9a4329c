#include <vector>
#include <functional>
#include <thread>
#include <utility>
#include <stdio.h>
#include <cuda_runtime.h>

__constant__ float c_strike;
__global__ void price(float* o) { *o -= c_strike; }
struct Pool {
    std::vector<std::function<void()>> jobs;
    void submit(std::function<void()> f) { jobs.push_back(std::move(f)); }
    void run() { for (auto& j : jobs) j(); }
};
int main() {
    float* d;
    cudaMalloc(&d, 32);
    std::thread banner([] { printf("pricing\n"); });
    Pool p;
    for (int i = 0; i < 8; ++i) p.submit([=] {
        float k = 10.f * i;
        cudaMemcpyToSymbol(c_strike, &k, 4);
        price<<<1, 1>>>(d + i);
    });
    p.run();
    banner.join();
}
