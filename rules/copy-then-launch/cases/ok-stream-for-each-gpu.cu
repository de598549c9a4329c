__constant__ int part;
__global__ void stamp(int* v) { *v = part; }

int main() {
    cudaStream_t s[2];
    int* v[2];
    for (int g = 0; g < 2; ++g) {
        cudaSetDevice(g);
        cudaStreamCreate(&s[g]);
        cudaMalloc(&v[g], sizeof(int));
        cudaMemcpyToSymbolAsync(part, &g, sizeof g, 0, cudaMemcpyHostToDevice, s[g]);
        stamp<<<1, 1, 0, s[g]>>>(v[g]);
    }
}
