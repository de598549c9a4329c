#include <cuda_runtime.h>

__global__ void make(float* p) { *p = 1; }
__global__ void use(float* p) { p[1] = *p; }
struct Link {
    cudaEvent_t e;
    Link() { cudaEventCreate(&e); }
    ~Link() { cudaEventDestroy(e); }
    operator cudaEvent_t() const { return e; }
};
void relay(float* p, cudaStream_t user, cudaStream_t internal, cudaStream_t out) {
    Link in, done;
    make<<<1, 1, 0, user>>>(p);
    cudaEventRecord(in, user);
    cudaStreamWaitEvent(internal, in);
    cudaEventRecord(done, internal);
    cudaStreamWaitEvent(out, done);
    use<<<1, 1, 0, out>>>(p);
}
