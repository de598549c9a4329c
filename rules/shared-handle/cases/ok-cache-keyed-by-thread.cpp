// The cache's key is the thread.
#include <cublas_v2.h>
#include <map>
#include <mutex>
#include <thread>
static cublasHandle_t mine() {
    static std::mutex lock;
    static std::map<std::thread::id, cublasHandle_t> handles;
    std::lock_guard<std::mutex> guard(lock);
    cublasHandle_t& handle = handles[std::this_thread::get_id()];
    if (!handle) cublasCreate(&handle);
    return handle;
}
void scale(float* v, int n, float factor, cudaStream_t stream) {
    cublasHandle_t handle = mine();
    cublasSetStream(handle, stream);
    cublasSscal(handle, n, &factor, v, 1);
}
