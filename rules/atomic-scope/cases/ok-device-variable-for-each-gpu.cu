__device__ int local;
__global__ void count(const int* v) { atomicAdd(&local, v[threadIdx.x]); }

int main() {
    int* v;
    cudaMallocManaged(&v, 64 * sizeof(int));
    for (int g = 0; g < 2; ++g) {
        cudaSetDevice(g);
        count<<<8, 64>>>(v);
    }
}
