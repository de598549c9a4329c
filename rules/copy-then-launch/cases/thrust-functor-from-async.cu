#include <future>
#include <cuda_runtime.h>

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
__constant__ float c_cut;
struct Clip { __device__ void operator()(float& v) const { v = fminf(v, c_cut); } };
struct Job {
    float* d;
    void run(float cut) {
        cudaMemcpyToSymbol(c_cut, &cut, 4);  // expect: copy-then-launch
        thrust::for_each(thrust::device, d, d + 64, Clip{});
    }
};
int main() {
    Job a, b;
    cudaMalloc(&a.d, 256);
    cudaMalloc(&b.d, 256);
    auto f = std::async(std::launch::async, &Job::run, &a, 1.f);
    auto g = std::async(std::launch::async, &Job::run, &b, 2.f);
    f.get();
    g.get();
}
