#include <tbb/parallel_for.h>
__constant__ int tile;
__global__ void paint(int* v) { v[threadIdx.x] = tile; }

int main() {
    int* v;
    cudaMalloc(&v, 16 * 64 * sizeof(int));
    tbb::parallel_for(0, 16, [&](int t) {
        cudaMemcpyToSymbol(tile, &t, sizeof t);  // expect: copy-then-launch
        paint<<<1, 64>>>(v + t * 64);
    });
    cudaDeviceSynchronize();
}
