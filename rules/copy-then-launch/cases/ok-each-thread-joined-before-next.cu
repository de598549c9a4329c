#include <thread>
#include <cuda_runtime.h>

__constant__ float c_cut;
__global__ void clip(float* v) { *v = fminf(*v, c_cut); }
static void run(float cut, float* d) {
    cudaMemcpyToSymbol(c_cut, &cut, 4);
    clip<<<1, 1>>>(d);
    cudaDeviceSynchronize();
}
int main() {
    float* d;
    cudaMalloc(&d, 4);
    for (int i = 0; i < 4; ++i) {
        std::thread worker(run, float(i), d);
        worker.join();
    }
}
