#include "run.h"
__constant__ float gain;
void prepare(const float* wanted, bool) { cudaMemcpyToSymbol(gain, wanted, sizeof gain); }
