__constant__ int step;
__global__ void advance(int* v) { *v += step; }
static void run(int n, int* v, cudaStream_t s) {
    cudaMemcpyToSymbolAsync(step, &n, sizeof n, 0, cudaMemcpyHostToDevice, s);
    advance<<<1, 1, 0, s>>>(v);
}

int main() {
    int* v;
    cudaMalloc(&v, sizeof(int));
    cudaStream_t work;
    cudaStreamCreateWithFlags(&work, cudaStreamNonBlocking);
    cudaStream_t same = work;
    run(1, v, work);
    run(2, v, same);
}
