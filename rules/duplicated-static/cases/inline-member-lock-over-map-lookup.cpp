#include <map>
#include <mutex>

std::map<int, void*> plans;

template <class T>
struct Fft {
    static void* plan(int size) {
        std::scoped_lock hold(lock);
        return plans[size];
    }
    static inline std::mutex lock;  // expect: duplicated-static
};

void* forFloats(int size) { return Fft<float>::plan(size); }
void* forDoubles(int size) { return Fft<double>::plan(size); }
