#include <cuda_runtime.h>

struct State { int jobs, rounds; };

void restart(State* early, State* late, cudaStream_t stream) {
    State* host;
    cudaMallocHost(&host, sizeof(State));
    host->jobs = 0;
    host->rounds = 0;
    cudaMemcpyAsync(early, host, sizeof(State), cudaMemcpyHostToDevice, stream);
    host->jobs = 0;  // note: inflight-host-buffer
    cudaStreamSynchronize(stream);
    cudaMemcpyAsync(late, host, sizeof(State), cudaMemcpyHostToDevice, stream);
    host->rounds = 1;  // expect: inflight-host-buffer
    cudaStreamSynchronize(stream);
}
