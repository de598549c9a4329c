// The atomic is in a lambda that a generic kernel runs.
template <class F> __global__ void each(int n, F f) { f(blockIdx.x * 64 + threadIdx.x); }
void run(int gpus, int n) { int* total; cudaMallocManaged(&total, 4);
  for (int g = 0; g < gpus; g++) { cudaSetDevice(g);
    each<<<8, 64>>>(n, [=] __device__(int i) { atomicAdd(total, i); });  // expect: atomic-scope
  } }
