static void enqueue(int* d, const int* h, cudaStream_t s) { cudaMemcpyAsync(d, h, 256, cudaMemcpyHostToDevice, s); }
void upload(int* d, const int* h, cudaStream_t s) { enqueue(d, h, s); }
static void zero(int* p) { for (int i = 0; i < 64; ++i) p[i] = 0; }
void reset(int* h) { zero(h); }
