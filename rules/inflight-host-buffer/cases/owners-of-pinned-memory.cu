#include <memory>
#include <span>

struct FreePinned { void operator()(void* p) const { cudaFreeHost(p); } };
template <class T> using Pinned = std::unique_ptr<T[], FreePinned>;

template <class T> Pinned<T> makePinned(size_t n) {
    void* memory = nullptr;
    cudaHostAlloc(&memory, n * sizeof(T), cudaHostAllocDefault);
    return Pinned<T>(static_cast<T*>(memory));
}

static auto sharedPinned(size_t n) {
    float* memory;
    cudaMallocHost(&memory, n * 4);
    return std::shared_ptr<float>(memory, [](float* p) { cudaFreeHost(p); });
}

float fromFactory(const float* device, cudaStream_t s) {
    auto host = makePinned<float>(64);
    cudaMemcpyAsync(host.get(), device, 256, cudaMemcpyDeviceToHost, s);
    return host[0];  // expect: inflight-host-buffer
}

float fromSharedFactory(const float* device, cudaStream_t s) {
    auto host = sharedPinned(64);
    std::span<float> view(host.get(), 64);
    cudaMemcpyAsync(view.data(), device, 256, cudaMemcpyDeviceToHost, s);
    return *host;  // expect: inflight-host-buffer
}

class Reader {
public:
    Reader() : first_(makePinned<int>(1)) {
        int* memory;
        cudaMallocHost(&memory, 4);
        second_.reset(memory);
    }
    int first(const int* device, cudaStream_t s) {
        cudaMemcpyAsync(first_.get(), device, 4, cudaMemcpyDeviceToHost, s);
        return first_[0];  // expect: inflight-host-buffer
    }
    int second(const int* device, cudaStream_t s) {
        cudaMemcpyAsync(second_.get(), device, 4, cudaMemcpyDeviceToHost, s);
        return second_[0];  // expect: inflight-host-buffer
    }

private:
    Pinned<int> first_, second_;
};

void ownerWaitsWhenItEnds(float* device, cudaStream_t s) {
    auto host = makePinned<float>(64);
    cudaMemcpyAsync(device, host.get(), 256, cudaMemcpyHostToDevice, s);
}
