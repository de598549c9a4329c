void addUp(int* sums, cudaStream_t stream);
void step(int* sums);
