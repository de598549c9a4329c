#include <atomic>
#include <mutex>
#include <optional>
#include <cuda_runtime.h>
#include <library/mutex.h>

#define FILTER(name)                                                                       \
    __constant__ float name##Gain;                                                         \
    __global__ void name##Kernel(float* p) { *p *= name##Gain; }                           \
    static void name(float gain, float* p, cudaStream_t s) {                               \
        cudaMemcpyToSymbolAsync(name##Gain, &gain, 4, 0, cudaMemcpyHostToDevice, s);       \
        name##Kernel<<<1, 1, 0, s>>>(p);                                                   \
        cudaStreamSynchronize(s);                                                          \
    }
FILTER(low)
FILTER(mid)
FILTER(high)
FILTER(notch)
FILTER(shelf)
FILTER(comb)

static library_mutex_t plain;
void byFunctions(float gain, float* p, cudaStream_t s) {
    library_mutex_lock(&plain);
    low(gain, p, s);
    library_mutex_unlock(&plain);
}

static library::Mutex object;
void byMethods(float gain, float* p, cudaStream_t s) {
    object.Lock();
    mid(gain, p, s);
    object.Unlock();
}

static std::mutex standard;
void byAssignment(float gain, float* p, cudaStream_t s) {
    std::unique_lock<std::mutex> held;
    held = std::unique_lock<std::mutex>(standard);
    high(gain, p, s);
}

void byEmplace(float gain, float* p, cudaStream_t s) {
    std::optional<std::lock_guard<std::mutex>> held;
    held.emplace(standard);
    notch(gain, p, s);
}

static std::atomic<bool> busy;
void bySpinning(float gain, float* p, cudaStream_t s) {
    while (busy.exchange(true)) {}
    shelf(gain, p, s);
    busy = false;
}

static volatile int taken;
void byBuiltins(float gain, float* p, cudaStream_t s) {
    while (__sync_lock_test_and_set(&taken, 1)) {}
    comb(gain, p, s);
    __sync_lock_release(&taken);
}
