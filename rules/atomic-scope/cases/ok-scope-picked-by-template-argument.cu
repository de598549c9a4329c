// The launches on several GPUs pick the arm with system scope.
template <bool Multi> __global__ void k(int* n) { if constexpr (Multi) atomicAdd_system(n, 1); else atomicAdd(n, 1); }
void run(int gpus) { int* n; cudaMallocManaged(&n, 4); if (gpus == 1) { k<false><<<4, 64>>>(n); return; } for (int g = 0; g < gpus; g++) { cudaSetDevice(g); k<true><<<4, 64>>>(n); } }
