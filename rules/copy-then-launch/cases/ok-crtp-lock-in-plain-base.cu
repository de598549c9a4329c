#include <mutex>
#include <cuda_runtime.h>

__constant__ float c_alpha;
__global__ void scaleK(float* p) { *p *= c_alpha; }
__global__ void shiftK(float* p) { *p += c_alpha; }
struct OpBase { protected: static inline std::mutex m; };
template <class D> struct Op : OpBase {
    void operator()(float a, float* p) {
        std::scoped_lock g(OpBase::m);
        cudaMemcpyToSymbol(c_alpha, &a, sizeof a);
        static_cast<D*>(this)->launch(p);
    }
};
struct Scale : Op<Scale> { void launch(float* p) { scaleK<<<1, 1>>>(p); } };
struct Shift : Op<Shift> { void launch(float* p) { shiftK<<<1, 1>>>(p); } };
void scal(float a, float* p) { Scale{}(a, p); }
void shift(float a, float* p) { Shift{}(a, p); }
