#include <vector>
struct Plan { int device; int* total; };
__global__ void count(int* total) { atomicAdd(total, 1); }

int main() {
    std::vector<Plan> plans = {{0, nullptr}, {1, nullptr}};
    for (auto& p : plans) {
        cudaSetDevice(p.device);
        cudaMalloc(&p.total, sizeof(int));
    }
    for (auto& p : plans) {
        cudaSetDevice(p.device);
        count<<<8, 64>>>(p.total);
    }
}
