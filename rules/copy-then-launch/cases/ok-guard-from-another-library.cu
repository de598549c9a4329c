// The guard comes from a library that is not in the workspace.
#include <toolkit/threads.h>

__constant__ int level;
static toolkit::Mutex levelLock;
__global__ void clip(int* v) { *v = min(*v, level); }

void clipTo(int limit, int* v) {
    toolkit::Holder held(levelLock);
    cudaMemcpyToSymbol(level, &limit, sizeof limit);
    clip<<<1, 1>>>(v);
}
