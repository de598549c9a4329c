#include <sycl/sycl.hpp>

namespace tables {
void upload(sycl::queue& q, int* d) {
    static const int primes[] = {2, 3, 5, 7};
    q.memcpy(d, primes, sizeof primes);
}
}
