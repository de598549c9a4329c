#include <cuda_runtime.h>

struct Context {
    cudaStream_t stream;
};

struct Array {
    void download(int* host) { cudaMemcpyAsync(host, data, 4, cudaMemcpyDeviceToHost, owner->stream); }
    Context* owner;
    int* data;
};

struct Solver {
    int count() {
        int* host;
        cudaMallocHost(&host, 4);
        counts.download(host);
        cudaStreamSynchronize(context.stream);
        return *host;
    }
    int countAcrossLanes() {
        int* host;
        cudaMallocHost(&host, 4);
        cudaMemcpyAsync(host, counts.data, 4, cudaMemcpyDeviceToHost, upload->stream);
        cudaStreamSynchronize(compute->stream);
        return *host;  // expect: inflight-host-buffer
    }
    Context& context;
    Context* upload;
    Context* compute;
    Array counts;
};
