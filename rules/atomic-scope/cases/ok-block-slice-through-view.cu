struct Scratch {
    unsigned* base;
    __device__ unsigned* mine() const { return base + (blockIdx.y * gridDim.x + blockIdx.x) * 256; }
};
struct Histogram {
    unsigned* bins;
    __device__ explicit Histogram(Scratch s) : bins(s.mine()) {}
    __device__ void add(unsigned char v) { atomicAdd_block(bins + v, 1u); }
};
__global__ void partialBins(const unsigned char* in, Scratch s) {
    Histogram h(s);
    h.add(in[blockIdx.x * 256 + threadIdx.x]);
}
void run(const unsigned char* in, Scratch s) { partialBins<<<dim3(8, 8), 256>>>(in, s); }
