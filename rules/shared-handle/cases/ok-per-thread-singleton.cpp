// Only the accessor can make an object, and it makes one for each thread.
#include <cublas_v2.h>
class Context {
public:
    static Context& get() {
        static thread_local Context own;
        return own;
    }
    void scale(float* v, int n, float factor, cudaStream_t stream) {
        cublasSetStream(handle_, stream);
        cublasSscal(handle_, n, &factor, v, 1);
    }
private:
    Context() { cublasCreate(&handle_); }
    cublasHandle_t handle_;
};
