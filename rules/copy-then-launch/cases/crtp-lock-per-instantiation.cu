#include <mutex>
#include <cuda_runtime.h>

__constant__ float c_alpha;
__global__ void scaleK(float* p) { *p *= c_alpha; }
__global__ void shiftK(float* p) { *p += c_alpha; }
template <class D> struct Op {
    void operator()(float a, float* p) {
        static std::mutex m;  // allow: duplicated-static
        std::lock_guard<std::mutex> g(m);
        cudaMemcpyToSymbol(c_alpha, &a, sizeof a);  // expect: copy-then-launch
        static_cast<D*>(this)->launch(p);
        cudaDeviceSynchronize();
    }
};
struct Scale : Op<Scale> { void launch(float* p) { scaleK<<<1, 1>>>(p); } };
struct Shift : Op<Shift> { void launch(float* p) { shiftK<<<1, 1>>>(p); } };
void scal(float a, float* p) { Scale{}(a, p); }
void shift(float a, float* p) { Shift{}(a, p); }
