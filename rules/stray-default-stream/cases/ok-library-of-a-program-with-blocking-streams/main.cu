#include "include/sums.h"

int main() {
    int* sums;
    cudaMalloc(&sums, 64 * sizeof(int));
    step(sums);
}
