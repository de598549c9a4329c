// One function makes both streams, a new one for each call.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

static cudaStream_t makeStream() {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    return stream;
}

class Engine {
public:
    Engine() : front_(makeStream()), back_(makeStream()) {}
    void run(float* data, float* sum) {
        fill<<<1, 256, 0, front_>>>(data, 1.0f);
        add<<<1, 256, 0, back_>>>(data, sum);  // expect: unordered-streams
    }

private:
    cudaStream_t front_, back_;
};
