// PyTorch's event blocks a stream only for what it has recorded.
#include <ATen/cuda/CUDAEvent.h>
__global__ void k(float* x) { x[threadIdx.x] += 1; }
void go(float* x, at::cuda::CUDAStream a, at::cuda::CUDAStream b) {
    at::cuda::CUDAEvent e;
    k<<<1, 64, 0, a>>>(x);
    e.block(b);  // expect: unrecorded-event
    k<<<1, 64, 0, b>>>(x);
}
