// The switch picks the instantiation, and the number of columns still changes its limit.
#include <cuda_runtime.h>

template <class Element> __global__ void rank(const void* in, int columns) {}

void rankRows(const void* in, int type, int rows, int columns, cudaStream_t stream) {
    const int bytes = columns * 8;
    switch (type) {
    case 0:
        cudaFuncSetAttribute(rank<float>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);  // expect: shared-handle
        rank<float><<<rows, 128, bytes, stream>>>(in, columns);
        break;
    }
}
