__constant__ int pressed;
__global__ void react(int* v) { *v = pressed; }

void key(int code, int* v) {
    cudaMemcpyToSymbol(pressed, &code, sizeof code);
    react<<<1, 1>>>(v);
}

int main(int count, char**) {
    int* v;
    cudaMalloc(&v, sizeof(int));
    key(count, v);
}
