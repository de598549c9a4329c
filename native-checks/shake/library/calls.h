// The driver calls that can be delayed. Every runtime, static or shared, ends in these.
#pragma once
#include <cupti.h>

#include <vector>

#if CUDA_VERSION < 12000
#error "fencelint shake needs CUDA 12 or later"
#endif

namespace shake {

struct Call {
    // Without the version and per-thread suffixes, which a rebuild may change.
    const char* name = nullptr;
    // Finds the stream among the call's parameters. Null for a call that enqueues no work, and can only be paused.
    CUstream (*stream)(const void* parameters) = nullptr;
    bool launchesKernel = false;
};

inline CUstream streamIn(CUstream stream, CUstream zero) { return stream ? stream : zero; }
inline CUstream streamIn(const CUlaunchConfig* config, CUstream zero) {
    return config ? streamIn(config->hStream, zero) : zero;
}

// Indexed by callback id. In a _ptsz or _ptds entry point, stream 0 is the thread's own.
inline std::vector<Call> knownCalls() {
    std::vector<Call> calls(CUPTI_DRIVER_TRACE_CBID_SIZE);
// cuda.h defines many of these names as macros, so a name is only ever pasted or quoted.
#define ENTRY(entry) calls[CUPTI_DRIVER_TRACE_CBID_##entry]
#define STREAM_IN(type, field, zero) [](const void* p) { return streamIn(static_cast<const type*>(p)->field, zero); }
#define LAUNCH(name, field) \
    ENTRY(name) = {#name, STREAM_IN(name##_params, field, CU_STREAM_LEGACY), true}; \
    ENTRY(name##_ptsz) = {#name, STREAM_IN(name##_ptsz_params, field, CU_STREAM_PER_THREAD), true}
#define ASYNC(name, version) \
    ENTRY(name##version) = {#name, STREAM_IN(name##version##_params, hStream, CU_STREAM_LEGACY)}; \
    ENTRY(name##version##_ptsz) = {#name, STREAM_IN(name##version##_ptsz_params, hStream, CU_STREAM_PER_THREAD)}
#define BLOCKING(name, version) \
    ENTRY(name##version) = {#name, [](const void*) { return CU_STREAM_LEGACY; }}; \
    ENTRY(name##version##_ptds) = {#name, [](const void*) { return CU_STREAM_PER_THREAD; }}
#define NO_WORK(name) ENTRY(name) = ENTRY(name##_ptsz) = {#name}

    LAUNCH(cuLaunchKernel, hStream);
    LAUNCH(cuLaunchKernelEx, config);
    LAUNCH(cuLaunchCooperativeKernel, hStream);
    ASYNC(cuGraphLaunch, );
    ASYNC(cuLaunchHostFunc, );

    BLOCKING(cuMemcpy, );
    ASYNC(cuMemcpyAsync, );
    BLOCKING(cuMemcpyPeer, );
    ASYNC(cuMemcpyPeerAsync, );
    BLOCKING(cuMemcpy3DPeer, );
    ASYNC(cuMemcpy3DPeerAsync, );
    BLOCKING(cuMemcpyHtoD, _v2);
    ASYNC(cuMemcpyHtoDAsync, _v2);
    BLOCKING(cuMemcpyDtoH, _v2);
    ASYNC(cuMemcpyDtoHAsync, _v2);
    BLOCKING(cuMemcpyDtoD, _v2);
    ASYNC(cuMemcpyDtoDAsync, _v2);
    BLOCKING(cuMemcpyHtoA, _v2);
    ASYNC(cuMemcpyHtoAAsync, _v2);
    BLOCKING(cuMemcpyAtoH, _v2);
    ASYNC(cuMemcpyAtoHAsync, _v2);
    BLOCKING(cuMemcpy2D, _v2);
    ASYNC(cuMemcpy2DAsync, _v2);
    BLOCKING(cuMemcpy3D, _v2);
    ASYNC(cuMemcpy3DAsync, _v2);
    BLOCKING(cuMemcpyDtoA, _v2);
    BLOCKING(cuMemcpyAtoD, _v2);
    BLOCKING(cuMemcpyAtoA, _v2);
    BLOCKING(cuMemcpy2DUnaligned, _v2);
#if CUDA_VERSION >= 12080
    ASYNC(cuMemcpyBatchAsync, );
    ASYNC(cuMemcpy3DBatchAsync, );
#endif
#if CUDA_VERSION >= 13000
    ASYNC(cuMemcpyBatchAsync, _v2);
    ASYNC(cuMemcpy3DBatchAsync, _v2);
#endif

    BLOCKING(cuMemsetD8, _v2);
    ASYNC(cuMemsetD8Async, );
    BLOCKING(cuMemsetD16, _v2);
    ASYNC(cuMemsetD16Async, );
    BLOCKING(cuMemsetD32, _v2);
    ASYNC(cuMemsetD32Async, );
    BLOCKING(cuMemsetD2D8, _v2);
    ASYNC(cuMemsetD2D8Async, );
    BLOCKING(cuMemsetD2D16, _v2);
    ASYNC(cuMemsetD2D16Async, );
    BLOCKING(cuMemsetD2D32, _v2);
    ASYNC(cuMemsetD2D32Async, );

    NO_WORK(cuEventRecord);
    NO_WORK(cuEventRecordWithFlags);
    NO_WORK(cuStreamWaitEvent);
    return calls;
}

}  // namespace shake
