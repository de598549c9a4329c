#include <cuda_runtime.h>
#include <cstdlib>
#include <cstring>

enum Space { HOST, PINNED, DEVICE };

static void move(void* to, const void* from, Space space, cudaStream_t stream) {
    switch (space) {
        case HOST:
        case PINNED: memcpy(to, from, 64); return;
        default: cudaMemcpyAsync(to, from, 64, cudaMemcpyDefault, stream);
    }
}

static void drop(void* memory, Space space) {
    if (space == PINNED) cudaFreeHost(memory);
    else free(memory);
}

Space spaceOf(const void* memory);

void gather(const void* first, const void* second, Space space, cudaStream_t stream) {
    void* both;
    cudaMallocHost(&both, 64);
    move(both, first, spaceOf(first), stream);
    move(both, second, spaceOf(second), stream);  // note: inflight-host-buffer
    drop(both, space);                            // note: inflight-host-buffer
}

void gatherKnown(const void* first, const void* second, cudaStream_t stream) {
    void* both;
    cudaMallocHost(&both, 64);
    move(both, first, DEVICE, stream);
    move(both, second, HOST, stream);  // expect: inflight-host-buffer
    cudaFreeHost(both);
}
