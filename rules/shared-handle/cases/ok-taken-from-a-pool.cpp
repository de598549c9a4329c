#include <cublas_v2.h>
#include <vector>
#include <mutex>
static std::mutex m; static std::vector<cublasHandle_t> idle;
static cublasHandle_t take() { std::lock_guard<std::mutex> g(m); if (idle.empty()) { cublasHandle_t h; cublasCreate(&h); return h; } auto h = idle.back(); idle.pop_back(); return h; }
static void give(cublasHandle_t h) { std::lock_guard<std::mutex> g(m); idle.push_back(h); }
void scale(float* v, float a, cudaStream_t s) { auto h = take(); cublasSetStream(h, s); cublasSscal(h, 9, &a, v, 1); give(h); }
