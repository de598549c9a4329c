#define ATOMIC(op, scope, ...) atomic##op##_##scope(__VA_ARGS__)

__global__ void largest(const int* v, int* best) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    ATOMIC(Max, block, best, v[i]);  // expect: atomic-scope
}

void findLargest(const int* v, int* best) {
    largest<<<32, 128>>>(v, best);
}
