// The size differs from call to call, but so does the instantiation: each one is always given the same limit.
#include <cuda_runtime.h>

template <class Vector, bool Backward> __global__ void shuffle(const void* in, void* out) {}

template <bool Backward> void shuffleTiles(const void* in, void* out, int tiles, cudaStream_t stream) {
    int width = (tiles - 1) % 4 + 1;
    const int extra = Backward ? 4096 : 0;
    const int bytes = width * 16384 + extra;
    switch (width) {
    case 4:
        cudaFuncSetAttribute(shuffle<int4, Backward>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
        shuffle<int4, Backward><<<tiles, 128, bytes, stream>>>(in, out);
        break;
    case 2:
        cudaFuncSetAttribute(shuffle<int2, Backward>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
        shuffle<int2, Backward><<<tiles, 128, bytes, stream>>>(in, out);
        break;
    }
}
