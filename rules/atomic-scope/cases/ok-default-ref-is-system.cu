#include <cuda/atomic>
__global__ void vote(int* votes) {
    cuda::atomic_ref<int> ref(*votes);
    ref.fetch_add(1);
}

int main() {
    int* votes;
    cudaMallocManaged(&votes, sizeof(int));
    for (int g = 0; g < 2; ++g) {
        cudaSetDevice(g);
        vote<<<4, 64>>>(votes);
    }
}
