// Holds a stream back with a kernel of one thread that watches the clock.
//
// NVIDIA does not support driver calls inside a CUPTI callback, so this makes as few as it can, and none that waits.
#pragma once
#include <cuda.h>
#include <dlfcn.h>

#include <atomic>
#include <mutex>

#include "log.h"

namespace shake {

constexpr char SPIN[] = R"(
.version 7.0
.target sm_52
.address_size 64
.visible .entry fencelint_hold(.param .u64 nanoseconds) {
    .reg .u64 %end, %now;
    .reg .pred %early;
    ld.param.u64 %end, [nanoseconds];
    mov.u64 %now, %globaltimer;
    add.u64 %end, %end, %now;
again:
    mov.u64 %now, %globaltimer;
    setp.lt.u64 %early, %now, %end;
    @%early bra again;
    ret;
})";

class Holder {
public:
    explicit Holder(const Log& log) : log(log) {}

    // False if the stream was left alone.
    bool hold(CUstream stream, int64_t microseconds) {
        // On a stream that is being captured, the kernel would become a node of the program's graph.
        CUstreamCaptureStatus capture;
        if (cuStreamIsCapturing(stream, &capture) != CUDA_SUCCESS || capture != CU_STREAM_CAPTURE_STATUS_NONE) {
            return false;
        }
        std::call_once(loaded, [this] { load(); });
        uint64_t nanoseconds = microseconds * 1000;
        void* arguments[] = {&nanoseconds};
        const auto function = reinterpret_cast<CUfunction>(spin);
        return spin && succeeded(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr));
    }

private:
    // A library belongs to no context, so one serves every GPU and survives a device reset.
    void load() {
        if (!cuLibraryLoadData) {
            log.write({"error", "the driver is older than CUDA 12"});
            return;
        }
        // Otherwise a capture on another stream could forbid the load, and be spoilt by it.
        CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
        cuThreadExchangeStreamCaptureMode(&mode);
        CUlibrary library;
        if (succeeded(cuLibraryLoadData(&library, SPIN, nullptr, nullptr, 0, nullptr, nullptr, 0))) {
            succeeded(cuLibraryGetKernel(&spin, library, "fencelint_hold"));
        }
        cuThreadExchangeStreamCaptureMode(&mode);
    }

    bool succeeded(CUresult result) {
        if (result != CUDA_SUCCESS && !complained.exchange(true)) {
            const char* name = nullptr;
            cuGetErrorName(result, &name);
            log.write({"error", std::string("holding a stream failed with ") + (name ? name : "an unknown error")});
        }
        return result == CUDA_SUCCESS;
    }

    const Log& log;
    std::once_flag loaded;
    std::atomic<bool> complained{false};
    CUkernel spin = nullptr;

    // Looked up rather than linked, since the machine that builds this may have no driver.
    void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
#define FROM_DRIVER(name) decltype(&::name) const name = reinterpret_cast<decltype(&::name)>(dlsym(driver, #name))
    FROM_DRIVER(cuGetErrorName);
    FROM_DRIVER(cuLaunchKernel);
    FROM_DRIVER(cuLibraryGetKernel);
    FROM_DRIVER(cuLibraryLoadData);
    FROM_DRIVER(cuStreamIsCapturing);
    FROM_DRIVER(cuThreadExchangeStreamCaptureMode);
};

}  // namespace shake
