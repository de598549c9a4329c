// NPP has one stream for the whole process.
#include <npp.h>
void brighten(const Npp8u* in, Npp8u* out, int step, NppiSize size, cudaStream_t stream) {
    nppSetStream(stream);  // expect: shared-handle
    nppiAddC_8u_C1RSfs(in, step, 10, out, step, size, 0);
}
