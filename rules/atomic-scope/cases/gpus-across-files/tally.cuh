#pragma once
struct Tally {
    int* total;
    __device__ void operator()(int x) const { atomicAdd(total, x); }  // expect: atomic-scope
};
