// The host's `CLEAR_ON` drops the stream, but the `CLEAR` that it uses is the host's too.
#ifdef __CUDACC__
#include "gpu.h"
#else
#include "host.h"
#endif

void reset(float* data, size_t bytes, cudaStream_t stream) {
    CLEAR_ON(data, bytes, stream);
}
