// The pinned memory reaches its owner through a factory. The copy is on the default stream, which a wait on `work` does not cover.
#include <memory>
struct FreePinned { void operator()(void* p) const { cudaFreeHost(p); } };

static int* pinnedInts(size_t n) {
    int* p;
    cudaMallocHost(&p, n * sizeof(int));
    return p;
}
template <typename T, typename Release> std::unique_ptr<T[], Release> own(T* p, Release release) {
    return std::unique_ptr<T[], Release>(p, release);
}

static int firstOf(const int* counts) { return counts[0]; }

int firstCount(int* onDevice) {
    cudaStream_t work;
    cudaStreamCreate(&work);
    auto counts = own(pinnedInts(64), FreePinned());
    cudaMemcpyAsync(counts.get(), onDevice, 64 * sizeof(int), cudaMemcpyDeviceToHost);
    cudaStreamSynchronize(work);
    return firstOf(counts.get());  // expect: inflight-host-buffer
}
