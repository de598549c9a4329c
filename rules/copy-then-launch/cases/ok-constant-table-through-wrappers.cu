namespace {
constexpr int kZigzag[4] = {0, 1, 3, 2};
__constant__ int zigzag[4];
__global__ void reorder(int* v) { v[threadIdx.x] = zigzag[threadIdx.x & 3]; }
void put(const int* t) { cudaMemcpyToSymbol(zigzag, t, sizeof zigzag); }
void prepare() { put(kZigzag); }
}

void reorderAll(int* v) {
    prepare();
    reorder<<<1, 64>>>(v);
}
