#include <vector>
#include <cuda_runtime.h>

struct DeviceGuard {
    int old;
    explicit DeviceGuard(int d) { cudaGetDevice(&old); cudaSetDevice(d); }
    ~DeviceGuard() { cudaSetDevice(old); }
};
struct Args { unsigned* hits; int n; };
__global__ void sample(Args a) {
    if (threadIdx.x < a.n) atomicInc(a.hits, ~0u);  // expect: atomic-scope
}
class Estimator {
    Args args_{nullptr, 64};
    void enqueue(int dev) { DeviceGuard g(dev); sample<<<8, 64>>>(args_); }
public:
    Estimator() { cudaMallocManaged(&args_.hits, 4); }
    void run(const std::vector<int>& devices) { for (int d : devices) enqueue(d); }
};
