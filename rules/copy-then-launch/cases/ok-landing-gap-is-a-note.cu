// The copy may land after its own launch starts: only a note.
__constant__ int level;
__global__ void fill(int* v) { *v = level; }

int main(int argc, char**) {
    int* v;
    cudaMalloc(&v, sizeof(int));
    cudaStream_t s;
    cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
    cudaMemcpyToSymbol(level, &argc, sizeof argc);
    fill<<<1, 1, 0, s>>>(v);
    cudaStreamSynchronize(s);
}
