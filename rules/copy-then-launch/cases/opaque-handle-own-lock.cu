#include <pthread.h>
#include <cuda_runtime.h>

__constant__ int c_qp;
__global__ void quant(int* c) { c[threadIdx.x] /= c_qp; }
struct Encoder { pthread_mutex_t lock; cudaStream_t stream; int qp; };
extern "C" void* enc_open(int qp) {
    auto* e = new Encoder{PTHREAD_MUTEX_INITIALIZER, nullptr, qp};
    cudaStreamCreate(&e->stream);
    return e;
}
extern "C" void enc_frame(void* h, int* c) {
    auto* e = static_cast<Encoder*>(h);
    pthread_mutex_lock(&e->lock);
    cudaMemcpyToSymbolAsync(c_qp, &e->qp, 4, 0, cudaMemcpyHostToDevice, e->stream);  // expect: copy-then-launch
    quant<<<1, 64, 0, e->stream>>>(c);
    cudaStreamSynchronize(e->stream);
    pthread_mutex_unlock(&e->lock);
}
