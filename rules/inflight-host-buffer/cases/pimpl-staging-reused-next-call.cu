#include <string.h>
#include <cuda_runtime.h>

class Uploader {
    struct Impl;
    Impl* d;
public:
    Uploader();
    void set(void* dst, const void* src, size_t n);
};
struct Uploader::Impl { void* stage; cudaStream_t s; cudaEvent_t e; };
Uploader::Uploader() : d(new Impl) {
    cudaMallocHost(&d->stage, 1 << 20);
    cudaStreamCreate(&d->s);
    cudaEventCreate(&d->e);
}
void Uploader::set(void* dst, const void* src, size_t n) {
    cudaStreamWaitEvent(d->s, d->e);
    memcpy(d->stage, src, n);  // expect: inflight-host-buffer
    cudaMemcpyAsync(dst, d->stage, n, cudaMemcpyHostToDevice, d->s);
    cudaEventRecord(d->e, d->s);
}
