// The allocator is generic, and its memory resource is the pinned one.
#include <thrust/host_vector.h>
#include <thrust/mr/allocator.h>
#include <thrust/system/cuda/memory_resource.h>
template <class T> using pinned_vector = thrust::host_vector<T, thrust::mr::stateless_resource_allocator<T, thrust::system::cuda::universal_host_pinned_memory_resource>>;
int last(const int* d, int n, cudaStream_t s) {
    pinned_vector<int> v(n);
    cudaMemcpyAsync(thrust::raw_pointer_cast(v.data()), d, n * 4, cudaMemcpyDeviceToHost, s);
    return v.back();  // expect: inflight-host-buffer
}
