// The second copy starts at another position of the volume.
void go(float* d, float* h, int w) { cudaStream_t a, b; cudaStreamCreate(&a); cudaStreamCreate(&b); cudaMemcpy3DParms p = {}; p.dstPtr = make_cudaPitchedPtr(d, w, w, w); p.srcPtr = make_cudaPitchedPtr(h, w, w, w); p.kind = cudaMemcpyHostToDevice;
 cudaMemcpy3DAsync(&p, a); p.dstPos = make_cudaPos(0, 0, 8); p.srcPos = p.dstPos; cudaMemcpy3DAsync(&p, b); cudaDeviceSynchronize(); }
