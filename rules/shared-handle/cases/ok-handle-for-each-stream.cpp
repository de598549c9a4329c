#include <cublas_v2.h>
#include <unordered_map>
#include <mutex>
static std::mutex m; static std::unordered_map<cudaStream_t, cublasHandle_t> all;
static cublasHandle_t of(cudaStream_t s) { std::lock_guard<std::mutex> g(m); auto& h = all[s]; if (!h) cublasCreate(&h); return h; }
void scale(float* v, float a, cudaStream_t s) { auto h = of(s); cublasSetStream(h, s); cublasSscal(h, 9, &a, v, 1); }
