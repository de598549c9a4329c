#include <cuda_runtime.h>

__global__ void body(float* p) { p[threadIdx.x] = 1; }
__global__ void total(float* p, int n) { for (int i = 1; i < n; ++i) *p += p[i]; }
template <int Tile> static void tiled(float* p, int n, cudaStream_t s, cudaEvent_t* done) {
    cudaEventCreate(done);
    for (; n >= Tile; n -= Tile, p += Tile) body<<<1, Tile, 0, s>>>(p);
    cudaEventRecord(*done, s);
    if (n) body<<<1, n, 0, s>>>(p);
}
void fillAndSum(float* p, int n, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t done;
    tiled<64>(p, n, a, &done);
    cudaStreamWaitEvent(b, done);  // miss: unrecorded-event
    total<<<1, 1, 0, b>>>(p, n);
}
