#include <vector>
#include <functional>
#include <thread>
#include <utility>
#include <cuda_runtime.h>

__constant__ float c_strike;
__global__ void price(float* o) { *o -= c_strike; }
struct Pool {
    std::vector<std::function<void()>> jobs;
    void add(std::function<void()> f) { jobs.push_back(std::move(f)); }
    void run() {
        std::vector<std::thread> ts;
        for (auto& j : jobs) ts.emplace_back(j);
        for (auto& t : ts) t.join();
    }
};
int main() {
    float* d;
    cudaMalloc(&d, 32);
    Pool p;
    for (int i = 0; i < 8; ++i) p.add([=] {
        float k = 10.f * i;
        cudaMemcpyToSymbol(c_strike, &k, 4);  // expect: copy-then-launch
        price<<<1, 1>>>(d + i);
    });
    p.run();
}
