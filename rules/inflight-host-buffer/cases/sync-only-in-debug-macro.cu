#include <cuda_runtime.h>

#ifdef GPU_DEBUG
#define POST_CALL(s) cudaStreamSynchronize(s)
#else
#define POST_CALL(s) cudaGetLastError()
#endif
template <class T> struct Scalar {
    T* p;
    Scalar() { cudaMallocHost(&p, sizeof(T)); }
    ~Scalar() { cudaFreeHost(p); }
    operator T() const { return *p; }
};
bool converged(const float* d, cudaStream_t s) {
    Scalar<float> r;
    cudaMemcpyAsync(r.p, d, 4, cudaMemcpyDeviceToHost, s);
    POST_CALL(s);
    float residual = r;  // expect: inflight-host-buffer
    return residual < 1e-6f;
}
