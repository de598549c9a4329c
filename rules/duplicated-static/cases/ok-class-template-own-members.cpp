// Lock and list are both members, so each instantiation has its own pair.
#include <mutex>
#include <vector>

template <typename T>
struct Pool {
    static inline std::mutex guard;
    static inline std::vector<T*> blocks;

    static void release(T* block) {
        std::lock_guard<std::mutex> hold(guard);
        blocks.push_back(block);
    }
};

template struct Pool<int>;
template struct Pool<float>;
