// RMM's policy takes the default stream when it is given none.
#include <rmm/device_uvector.hpp>
#include <rmm/exec_policy.hpp>
#include <thrust/sequence.h>
#include <thrust/reduce.h>
int total(int n, rmm::cuda_stream_view stream) {
    rmm::device_uvector<int> v(n, stream);
    thrust::sequence(rmm::exec_policy_nosync(stream), v.begin(), v.end());
    return thrust::reduce(rmm::exec_policy(), v.begin(), v.end());  // expect: stray-default-stream
}
