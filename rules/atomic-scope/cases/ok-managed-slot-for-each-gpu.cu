__global__ void count(int* total) { atomicAdd(total, 1); }

int main() {
    int* totals;
    cudaMallocManaged(&totals, 4 * sizeof(int));
    for (int g = 0; g < 4; ++g) {
        cudaSetDevice(g);
        int* mine = totals + g;
        count<<<8, 64>>>(mine);
    }
}
