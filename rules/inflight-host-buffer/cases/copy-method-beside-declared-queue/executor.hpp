#pragma once
namespace sycl {
class queue;
}
sycl::queue* nativeQueue();
