#include <utility>
#include <cuda_runtime.h>

__global__ void produce(int count, float* out) { out[count] = 1; }
__global__ void consume(float* out, const float* in) { out[0] = in[0]; }

template <class Kernel, class... Args> void launch(Kernel kernel, cudaStream_t stream, Args&&... args) {
    kernel<<<1, 1, 0, stream>>>(std::forward<Args>(args)...);
}
template <class Kernel, class... Args> void launchPacked(Kernel kernel, cudaStream_t stream, Args... args) {
    void* packed[] = {static_cast<void*>(&args)...};
    cudaLaunchKernel(reinterpret_cast<void*>(kernel), dim3(1), dim3(1), packed, 0, stream);
}

void run(float* middle, float* out) {
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    launch(produce, first, 0, middle);
    launchPacked(consume, second, out, middle);  // expect: unordered-streams
}
