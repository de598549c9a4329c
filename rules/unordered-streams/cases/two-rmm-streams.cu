// Each object makes a stream of its own.
#include <rmm/device_uvector.hpp>
#include <rmm/cuda_stream.hpp>
__global__ void k(float* x) { x[threadIdx.x] = 1; }
void go(float* out) {
    rmm::cuda_stream a, b;
    k<<<1, 64, 0, a.value()>>>(out);
    k<<<1, 64, 0, b.view()>>>(out);  // expect: unordered-streams
}
