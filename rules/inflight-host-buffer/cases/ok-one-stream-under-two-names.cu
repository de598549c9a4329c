#include <map>
#include <tuple>
#include <cuda_runtime.h>
#include <library/stream.h>

static float* download(const float* d, cudaStream_t s) {
    float* h;
    cudaMallocHost(&h, 4);
    cudaMemcpyAsync(h, d, 4, cudaMemcpyDeviceToHost, s);
    return h;
}

float throughForeignWrapper(const float* d, library::Stream& s) {
    float* h = download(d, s.native());
    cudaStreamSynchronize(s);
    return *h;
}

float throughIterator(const float* d, std::map<int, cudaStream_t>& lanes, int lane) {
    float* h = download(d, lanes[lane]);
    cudaStreamSynchronize(lanes.find(lane)->second);
    return *h;
}

float throughTie(const float* d, std::pair<cudaStream_t, int> lane) {
    cudaStream_t s;
    int rank;
    std::tie(s, rank) = lane;
    float* h = download(d, s);
    cudaStreamSynchronize(lane.first);
    return *h;
}

struct Solver {
    cudaStream_t current;
    float throughMember(const float* d, cudaStream_t s) {
        current = s;
        float* h = download(d, current);
        cudaStreamSynchronize(s);
        return *h;
    }
};
