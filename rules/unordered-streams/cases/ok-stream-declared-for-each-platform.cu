// Each build has one `stream`, whichever arm declares it.
__global__ void twice(float* data) { data[threadIdx.x] *= 2; }

struct Options {
    cudaStream_t stream;
};

static void compute(float* data, Options options) { twice<<<1, 64, 0, options.stream>>>(data); }

void run(const float* host, float* data) {
#ifdef __HIPCC__
    hipStream_t stream;
    hipStreamCreate(&stream);
#else
    cudaStream_t stream;
    cudaStreamCreate(&stream);
#endif
#ifdef __HIPCC__
    hipMemcpyAsync(data, host, 256, hipMemcpyHostToDevice, stream);
#else
    cudaMemcpyAsync(data, host, 256, cudaMemcpyHostToDevice, stream);
#endif
    Options options{};
    options.stream = stream;
    compute(data, options);
}
