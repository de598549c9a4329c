// The host compiler gets no flag, so this is the legacy default stream, which a blocking stream waits for.
#include <cuda_runtime.h>

void clearBins(int* bins) { cudaMemset(bins, 0, 64 * sizeof(int)); }
