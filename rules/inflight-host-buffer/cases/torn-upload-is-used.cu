// A second upload excuses a torn one only if it replaces all of it, on the same stream, before any kernel reads it.
__global__ void use(const int* table, int* out) { out[threadIdx.x] = table[threadIdx.x]; }

void readInBetween(int* table, int* out, cudaStream_t s) {
    int* host;
    cudaMallocHost(&host, 128);
    cudaMemcpyAsync(table, host, 128, cudaMemcpyHostToDevice, s);
    use<<<1, 32, 0, s>>>(table, out);
    host[0] = 1;  // expect: inflight-host-buffer
    cudaMemcpyAsync(table, host, 128, cudaMemcpyHostToDevice, s);
    use<<<1, 32, 0, s>>>(table, out);
}

void replacedInPart(int* table, int* out, int n, cudaStream_t s) {
    int* host;
    cudaMallocHost(&host, 128);
    cudaMemcpyAsync(table, host, n * sizeof(int), cudaMemcpyHostToDevice, s);
    host[0] = 1;  // expect: inflight-host-buffer
    cudaMemcpyAsync(table, host, n / 2 * sizeof(int), cudaMemcpyHostToDevice, s);
    use<<<1, 32, 0, s>>>(table, out);
}

void replacedSometimes(int* table, int* out, bool again, cudaStream_t s) {
    int* host;
    cudaMallocHost(&host, 128);
    cudaMemcpyAsync(table, host, 128, cudaMemcpyHostToDevice, s);
    host[0] = 1;  // expect: inflight-host-buffer
    if (again) cudaMemcpyAsync(table, host, 128, cudaMemcpyHostToDevice, s);
    use<<<1, 32, 0, s>>>(table, out);
}

void clearedFirst(int* table, int* out, cudaStream_t s) {
    int* host;
    cudaMallocHost(&host, 128);
    cudaMemcpyAsync(table, host, 128, cudaMemcpyHostToDevice, s);
    host[0] = 1;  // note: inflight-host-buffer
    cudaMemsetAsync(table, 0, 128, s);
    use<<<1, 32, 0, s>>>(table, out);
}
