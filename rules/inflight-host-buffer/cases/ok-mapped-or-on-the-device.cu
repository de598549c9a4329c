// The flag is mapped or the device's own, and `read` waits in the way that suits each.
__global__ void check(int* flag) { *flag = 1; }

class Flag {
public:
    explicit Flag(bool mapped) : mapped_(mapped) {
        cudaHostAlloc(&host_, 4, cudaHostAllocMapped);
        if (mapped) cudaHostGetDevicePointer(&device_, host_, 0);
        else cudaMalloc(&device_, 4);
    }
    int raised(bool onGpu) {
        check<<<1, 1>>>(device_);
        if (mapped_) cudaDeviceSynchronize();
        else if (onGpu) cudaMemcpy(host_, device_, 4, cudaMemcpyDeviceToHost);
        return *host_;
    }

private:
    bool mapped_;
    int *host_, *device_;
};
