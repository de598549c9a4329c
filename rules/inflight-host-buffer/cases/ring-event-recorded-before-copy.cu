#include <vector>
#include <stdio.h>
#include <cuda_runtime.h>

void load_tensors(FILE* f, char* d, int chunks, cudaStream_t s) {
    std::vector<char*> bufs(4);
    std::vector<cudaEvent_t> events(4);
    for (int i = 0; i < 4; ++i) { cudaMallocHost(&bufs[i], 4096); cudaEventCreate(&events[i]); }
    for (int c = 0, k = 0; c < chunks; ++c, k = (k + 1) % 4) {
        cudaEventSynchronize(events[k]);  // allow: unrecorded-event
        fread(bufs[k], 1, 4096, f);  // miss: inflight-host-buffer
        cudaEventRecord(events[k], s);
        cudaMemcpyAsync(d + c * 4096, bufs[k], 4096, cudaMemcpyHostToDevice, s);
    }
    cudaStreamSynchronize(s);
    for (char* b : bufs) cudaFreeHost(b);
}
