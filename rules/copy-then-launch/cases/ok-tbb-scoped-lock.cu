#include <tbb/parallel_for.h>
#include <tbb/spin_mutex.h>
static tbb::spin_mutex tileLock;
__constant__ int tile;
__global__ void paint(int* v) { v[threadIdx.x] = tile; }

int main() {
    int* v;
    cudaMalloc(&v, 16 * 64 * sizeof(int));
    tbb::parallel_for(0, 16, [&](int t) {
        tbb::spin_mutex::scoped_lock guard(tileLock);
        cudaMemcpyToSymbol(tile, &t, sizeof t);
        paint<<<1, 64>>>(v + t * 64);
    });
}
