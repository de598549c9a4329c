#include <mutex>
#include <cuda_runtime.h>

__constant__ float c_box[3];
__global__ void wrap(float* x) { *x = fmodf(*x, c_box[0]); }
static std::mutex boxLock;
enum class Call { Sync, Async };
static void finish(cudaStream_t s, Call how = Call::Async) {
    switch (how) {
    case Call::Sync: cudaStreamSynchronize(s); break;
    case Call::Async: break;
    }
}
void putInBox(const float* box, float* x, cudaStream_t s) {
    std::lock_guard<std::mutex> g(boxLock);
    cudaMemcpyToSymbolAsync(c_box, box, 12, 0, cudaMemcpyHostToDevice, s);  // expect: copy-then-launch
    wrap<<<1, 1, 0, s>>>(x);
    finish(s);
}
