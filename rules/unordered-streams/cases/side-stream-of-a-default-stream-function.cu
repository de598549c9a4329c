// The function works on the default stream by design. Its own side stream, used through a view, never waits for that.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

class View {
    cudaStream_t stream_;

public:
    explicit View(cudaStream_t stream) : stream_{stream} {}
    operator cudaStream_t() const { return stream_; }
};

class Side {
    cudaStream_t stream_;

public:
    Side() { cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking); }
    View view() const { return View{stream_}; }
};

void summarise(float* data, float* host) {
    fill<<<1, 256>>>(data, 1.0f);
    scale<<<1, 256>>>(data, 2.0f);
    Side side;
    cudaMemcpyAsync(host, data, 1024, cudaMemcpyDeviceToHost, side.view());  // expect: unordered-streams
    cudaDeviceSynchronize();
}
