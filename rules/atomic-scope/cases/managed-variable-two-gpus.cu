__device__ __managed__ int total;
__global__ void add() { atomicAdd(&total, 1); }  // expect: atomic-scope

int main() {
    cudaSetDevice(0);
    add<<<8, 64>>>();
    cudaSetDevice(1);
    add<<<8, 64>>>();
    cudaDeviceSynchronize();
    cudaSetDevice(0);
    cudaDeviceSynchronize();
}
