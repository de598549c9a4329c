#define CLEAR(data, bytes) cudaMemset(data, 0, bytes)
#define CLEAR_ON(data, bytes, stream) cudaMemsetAsync(data, 0, bytes, stream)
