#include "tally.cuh"
__global__ void each(int* total) { Tally{total}(threadIdx.x); }
void launchTally(int* total) { each<<<8, 64>>>(total); }
