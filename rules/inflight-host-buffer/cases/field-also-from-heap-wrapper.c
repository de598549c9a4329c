#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Stage {
    float* output;
    float* on_device;
} Stage;

static void* zeroed(size_t count, size_t size) {
    void* memory = calloc(count, size);
    if (!memory) {
        fprintf(stderr, "out of memory: %zu items of %zu bytes\n", count, size);
        fprintf(stderr, "try a smaller batch than %zu, or fewer than %zu stages\n", count / 2, size * 2);
        fflush(stderr);
        abort();
    }
    return memory;
}

void make_head(Stage* stage, int count) { cudaMallocHost((void**)&stage->output, count * sizeof(float)); }

void make_inner(Stage* stage, int count) { stage->output = (float*)zeroed(count, sizeof(float)); }

void reset_inner(Stage* stage, int count, cudaStream_t stream) {
    cudaMemcpyAsync(stage->on_device, stage->output, count * sizeof(float), cudaMemcpyHostToDevice, stream);
    stage->output[0] = 0;  // note: inflight-host-buffer
}
