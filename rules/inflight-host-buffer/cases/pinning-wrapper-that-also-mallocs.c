// The wrapper falls back on the heap, and pins whenever it can.
#include <cuda_runtime.h>
#include <stdlib.h>

typedef struct Stage {
    float *input, *output;
    float* on_device;
} Stage;

static void* plain(size_t size) { return malloc(size); }

static void* host_memory(size_t size) {
    void* memory;
    if (cudaMallocHost(&memory, size) != cudaSuccess) memory = malloc(size);
    return memory;
}

static void host_memory_into(void** memory, size_t size) {
    if (cudaMallocHost(memory, size) != cudaSuccess) *memory = plain(size);
}

void make_stage(Stage* stage) {
    stage->input = host_memory(4096);
    host_memory_into((void**)&stage->output, 4096);
}

void send_input(Stage* stage, cudaStream_t stream) {
    cudaMemcpyAsync(stage->on_device, stage->input, 4096, cudaMemcpyHostToDevice, stream);
    stage->input[0] = 0;  // expect: inflight-host-buffer
}

float first_output(Stage* stage, cudaStream_t stream) {
    cudaMemcpyAsync(stage->output, stage->on_device, 4096, cudaMemcpyDeviceToHost, stream);
    return stage->output[0];  // expect: inflight-host-buffer
}
