#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void partial(const int* v, int* sums) {
    auto block = cg::this_thread_block();
    sums += block.group_index().x;
    atomicAdd_block(sums, v[block.group_index().x * 64 + block.thread_rank()]);
}

void partialSums(const int* v, int* sums) { partial<<<32, 64>>>(v, sums); }
