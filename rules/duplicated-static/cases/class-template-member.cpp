#include <mutex>
#include <vector>

std::vector<void*> freeBlocks;

template <typename T>
class Pool {
public:
    static void release(T* block);

private:
    static std::mutex guard;  // expect: duplicated-static
};

template <typename T>
std::mutex Pool<T>::guard;

template <typename T>
void Pool<T>::release(T* block) {
    std::lock_guard<std::mutex> hold(guard);
    freeBlocks.push_back(block);
}

template class Pool<int>;
template class Pool<float>;
