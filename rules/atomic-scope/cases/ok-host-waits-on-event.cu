__global__ void count(int* total) { atomicAdd(total, 1); }

int main() {
    int* total;
    cudaMallocManaged(&total, sizeof(int));
    cudaEvent_t done;
    cudaEventCreate(&done);
    __sync_fetch_and_add(total, 1);
    count<<<8, 64>>>(total);
    cudaEventRecord(done);
    cudaEventSynchronize(done);
    __sync_fetch_and_add(total, 1);
}
