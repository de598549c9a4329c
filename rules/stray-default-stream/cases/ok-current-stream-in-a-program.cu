// Nothing in this program makes another stream the current one.
#include <c10/cuda/CUDAStream.h>

__global__ void number(int* out) { out[threadIdx.x] = threadIdx.x; }

static void enqueue(int* out) { number<<<1, 64, 0, c10::cuda::getCurrentCUDAStream().stream()>>>(out); }

int main() {
    cudaStream_t spare;
    cudaStreamCreateWithFlags(&spare, cudaStreamNonBlocking);
    int* device;
    int host[64];
    cudaMalloc(&device, sizeof(host));
    enqueue(device);
    cudaMemcpy(host, device, sizeof(host), cudaMemcpyDeviceToHost);
    return host[0];
}
