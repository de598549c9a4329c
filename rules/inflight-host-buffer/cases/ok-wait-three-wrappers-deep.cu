#define GPU(f, ...) cuda##f(__VA_ARGS__)
namespace rt {
static void raw(cudaStream_t s) { GPU(StreamSynchronize, s); }
struct Lane { cudaStream_t s; void drain() const { raw(s); } };
template <class L> void finish(const L& lane) { lane.drain(); }
}
int fetch(const int* d, rt::Lane& lane) {
    int* h;
    cudaMallocHost(&h, 256);
    cudaMemcpyAsync(h, d, 256, cudaMemcpyDeviceToHost, lane.s);
    rt::finish(lane);
    return h[0];
}
