#include <stdio.h>
#include <cuda_runtime.h>

struct Control { int request[4]; int reply[4]; long calls; };
class Channel {
    Control* c_;
public:
    Channel() { cudaMallocHost(&c_, sizeof *c_); c_->calls = 0; }
    int roundTrip(int* d, int x, cudaStream_t s) {
        c_->request[0] = x;
        cudaMemcpyAsync(d, c_->request, sizeof c_->request, cudaMemcpyHostToDevice, s);
        cudaMemcpyAsync(c_->reply, d, sizeof c_->reply, cudaMemcpyDeviceToHost, s);
        ++c_->calls;
        printf("sent %d\n", c_->request[0]);
        cudaStreamSynchronize(s);
        return c_->reply[0];
    }
};
