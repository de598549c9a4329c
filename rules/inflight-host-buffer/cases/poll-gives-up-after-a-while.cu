#include <cuda_runtime.h>

struct Mailbox {
    int* h;
    Mailbox() { cudaHostAlloc(&h, 4, 0); }
    int peek() const { return *h; }
};
int status(const int* d, cudaStream_t s) {
    static Mailbox box;
    cudaMemcpyAsync(box.h, d, 4, cudaMemcpyDeviceToHost, s);  // allow: inflight-host-buffer
    for (int spin = 0; spin < 100; ++spin) {
        if (cudaStreamQuery(s) == cudaSuccess) break;
    }
    return box.peek();  // expect: inflight-host-buffer
}
