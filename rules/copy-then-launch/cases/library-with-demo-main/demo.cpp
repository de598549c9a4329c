#include <cuda_runtime.h>

void blur(float, float*);
int main() { float* d; cudaMalloc((void**)&d, 4); blur(2, d); }
