// Each function touches managed or mapped memory that a kernel still uses.
#include <cuda.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/universal_vector.h>
#include <vector>

__global__ void twice(const float* in, float* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
template <class Body> __global__ void each(Body body) { body(threadIdx.x); }
struct Clear {
    float* cells;
    __device__ void operator()(int i) const { cells[i] = 0; }
};
struct Tally {
    int hits;
    int* bins;
};
__global__ void count(Tally* tally) { atomicAdd(&tally->hits, 1); }
__managed__ int errors;
__global__ void verify(const float* v) { if (v[threadIdx.x] < 0) atomicAdd(&errors, 1); }
__global__ void declared(const float* in, float* out);

void refillInput(float* out, int turns) {
    float* in;
    cudaMallocManaged(&in, 1024);
    for (int turn = 0; turn < turns; ++turn) {
        in[0] = turn;  // expect: inflight-host-buffer
        twice<<<1, 256>>>(in, out + turn * 256);
    }
}

float throughFunctor(cudaStream_t s) {
    float* cells;
    cudaMallocManaged(&cells, 1024);
    each<<<1, 256, 0, s>>>(Clear{cells});
    return cells[3];  // expect: inflight-host-buffer
}

float throughLambda(cudaStream_t s) {
    float* cells;
    cuMemAllocManaged((CUdeviceptr*)&cells, 1024, CU_MEM_ATTACH_GLOBAL);
    each<<<1, 256, 0, s>>>([=] __device__(int i) { cells[i] = i; });
    return cells[3];  // expect: inflight-host-buffer
}

int managedStruct() {
    Tally* tally;
    cudaMallocManaged(&tally, sizeof *tally);
    count<<<1, 32>>>(tally);
    return tally->hits;  // expect: inflight-host-buffer
}

bool managedVariable(const float* v) {
    verify<<<1, 32>>>(v);
    return errors == 0;  // expect: inflight-host-buffer
}

float onlyDeclared(const float* in) {
    float* out;
    cudaMallocManaged(&out, 1024);
    void* args[] = {&in, &out};
    cudaLaunchKernel((void*)declared, 1, 256, args, 0, 0);
    return out[0];  // expect: inflight-host-buffer
}

float universalVector(cudaStream_t s) {
    thrust::universal_vector<float> v(256);
    thrust::fill(thrust::cuda::par_nosync.on(s), v.begin(), v.end(), 1.0f);
    return v[0];  // expect: inflight-host-buffer
}

float registeredAndMapped(const float* in, cudaStream_t s) {
    std::vector<float> host(256);
    float* mapped;
    cudaHostRegister(host.data(), 1024, cudaHostRegisterMapped);
    cudaHostGetDevicePointer(&mapped, host.data(), 0);
    twice<<<1, 256, 0, s>>>(in, mapped);
    return host[0];  // expect: inflight-host-buffer
}

float filledAsync(cudaStream_t s) {
    float* cells;
    cudaMallocManaged(&cells, 1024);
    cudaMemsetAsync(cells, 0, 1024, s);
    return cells[0];  // expect: inflight-host-buffer
}

class Meter {
public:
    Meter() {
        cudaHostAlloc(&level_, 1024, cudaHostAllocMapped);
        cudaHostGetDevicePointer(&levelOnGpu_, level_, 0);
        cudaStreamCreate(&stream_);
    }
    float measure(const float* in) {
        start(in);
        return level_[0];  // expect: inflight-host-buffer
    }

private:
    void start(const float* in) { twice<<<1, 256, 0, stream_>>>(in, levelOnGpu_); }
    float *level_, *levelOnGpu_;
    cudaStream_t stream_;
};

template <class T> struct Unified {
    using value_type = T;
    T* allocate(size_t n) { T* p; cudaMallocManaged(&p, n * sizeof(T)); return p; }
    void deallocate(T* p, size_t) { cudaFree(p); }
};

float managedAllocator(const float* in) {
    std::vector<float, Unified<float>> out(256);
    twice<<<1, 256>>>(in, out.data());
    float sum = 0;
    for (float x : out) sum += x;  // expect: inflight-host-buffer
    return sum;
}

struct Managed {
    void* operator new(size_t size) { void* p; cudaMallocManaged(&p, size); return p; }
};
struct Sum : Managed { float total; };
__global__ void add(Sum* sum) { atomicAdd(&sum->total, 1.0f); }

float managedByItsClass() {
    Sum* sum = new Sum;
    add<<<1, 32>>>(sum);
    return sum->total;  // expect: inflight-host-buffer
}

struct Field { float* values; int size; };
__global__ void relax(Field field) { field.values[threadIdx.x] *= 0.5f; }
void makeField(Field& field) { cudaMallocManaged(&field.values, 1024); }
float relaxed(Field& field) {
    relax<<<1, 256>>>(field);
    return field.values[0];  // expect: inflight-host-buffer
}
