// The stream comes from a pool, and the buffers from views of the caller's.
#include <mutex>
#include <vector>
#include <views.h>
#include <cuda_runtime.h>


cudaStream_t poolStream(int index) {
    static std::vector<cudaStream_t> streams(4);
    static std::once_flag made;
    std::call_once(made, [&] {
        for (int i = 0; i < 4; ++i) cudaStreamCreateWithFlags(&streams[i], cudaStreamNonBlocking);
    });
    return streams[index];
}

void stage(cudaStream_t stream, View in, View* out) {
    cudaStream_t side = poolStream(0);
    cudaMemcpyAsync(out->bytes(), in.bytes(), 1024, cudaMemcpyDeviceToDevice, side);  // expect: unordered-streams
    cudaStreamSynchronize(side);
}
