// The argument picks the arm with system scope.
__global__ void k(int* n, bool sys) { if (sys) atomicAdd_system(n, 1); else atomicAdd(n, 1); }
void run(int gpus) { int* n; cudaMallocManaged(&n, 4); for (int g = 0; g < gpus; g++) { cudaSetDevice(g); k<<<4, 64>>>(n, true); } }
