// One field holds either kind of memory, and the fill is for the device's.
#include <cuda_runtime.h>

struct Storage {
    void* data;
    bool onDevice;
    void create(size_t bytes, bool device);
    void clear(size_t bytes, cudaStream_t stream);
};
void adopt(void* pointer);

void Storage::create(size_t bytes, bool device) {
    onDevice = device;
    if (device) cudaMalloc(&data, bytes);
    else cudaMallocHost(&data, bytes);
}
void Storage::clear(size_t bytes, cudaStream_t stream) {
    cudaMemsetAsync(data, 0, bytes, stream);
    adopt(data);  // note: inflight-host-buffer
}
