// `bind` puts the handle on the kernels' stream, so the second write waits for the product. `main` is the only caller.
#include <cublas_v2.h>

__global__ void fill(float* data, float value) { data[threadIdx.x] = value; }

static float* scratch;

struct Layer {
    void bind(cudaStream_t given) {
        queue = given;
        cublasSetStream(blas, given);
    }
    void forward(float* out, float first, float second) {
        const float one = 1;
        fill<<<1, 64, 0, queue>>>(scratch, first);
        cublasSaxpy(blas, 64, &one, scratch, 1, out, 1);
        fill<<<1, 64, 0, queue>>>(scratch, second);
        cublasSaxpy(blas, 64, &one, scratch, 1, out, 1);
    }
    cudaStream_t queue;
    cublasHandle_t blas;
};

int main() {
    Layer layer;
    cudaStream_t stream;
    float* out;
    cudaStreamCreate(&stream);
    cublasCreate(&layer.blas);
    cudaMalloc(&scratch, 256);
    cudaMalloc(&out, 256);
    layer.bind(stream);
    layer.forward(out, 1, 2);
}
