#include <mutex>
#include <vector>

static std::vector<int> handles;
static void initHandles() { handles.assign(16, 0); }
#define DTYPES(X) X(float) X(double)
template <class T> T dot(const T* a) {
    static std::once_flag once;  // expect: duplicated-static
    std::call_once(once, initHandles);
    return a[handles[0]];
}
#define INSTANTIATE(T) template T dot<T>(const T*);
DTYPES(INSTANTIATE)
#undef INSTANTIATE
