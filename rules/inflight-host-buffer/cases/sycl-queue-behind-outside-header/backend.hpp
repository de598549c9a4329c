#pragma once
#include <vendor/runtime.hpp>
using Queue = sycl::queue;
