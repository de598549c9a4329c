__global__ void claim(int* next) { atomicAdd(next, 1); }  // expect: atomic-scope

int main() {
    int* next;
    cudaSetDevice(0);
    cudaMalloc(&next, sizeof(int));
    cudaSetDevice(1);
    cudaDeviceEnablePeerAccess(0, 0);
    for (int g = 0; g < 2; ++g) {
        cudaSetDevice(g);
        claim<<<8, 64>>>(next);
    }
}
