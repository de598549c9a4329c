#include <mutex>

struct Stats { static inline long bytes = 0; };
template <class T> class Allocator {
    static inline std::mutex lock_;  // expect: duplicated-static
public:
    void account(int n) {
        std::scoped_lock g(lock_);
        Stats::bytes += n * sizeof(T);
    }
};
template class Allocator<int>;
template class Allocator<double>;
