// The handle is a member, but main gives one object to two threads.
#include <cublas_v2.h>
#include <thread>
struct Solver {
    Solver() { cublasCreate(&handle); }
    void scale(float* v, cudaStream_t stream) {
        const float two = 2;
        cublasSetStream(handle, stream);  // expect: shared-handle
        cublasSscal(handle, 256, &two, v, 1);
    }
    cublasHandle_t handle;
};
int main() {
    Solver solver;
    float *a, *b;
    cudaStream_t left, right;
    cudaMalloc(&a, 1024);
    cudaMalloc(&b, 1024);
    cudaStreamCreate(&left);
    cudaStreamCreate(&right);
    std::thread first([&] { solver.scale(a, left); });
    std::thread second([&] { solver.scale(b, right); });
    first.join();
    second.join();
}
