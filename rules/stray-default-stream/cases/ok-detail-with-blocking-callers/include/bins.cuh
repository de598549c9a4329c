// `detail` is not for users, though it is in a public header, and the library passes it a blocking stream.
__global__ void tally(int* bins) { bins[threadIdx.x] += 1; }

namespace detail {
inline void rebuild(int* bins, cudaStream_t stream) {
    cudaMemset(bins, 0, 64 * sizeof(int));
    tally<<<1, 64, 0, stream>>>(bins);
}
}  // namespace detail

inline void histogram(int* bins) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    detail::rebuild(bins, stream);
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
}
