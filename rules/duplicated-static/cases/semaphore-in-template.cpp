#include <semaphore>

static int& nextId() { static int id; return id; }
template <class T> int allocateId() {
    static std::binary_semaphore gate{1};  // expect: duplicated-static
    gate.acquire();
    int id = ++nextId();
    gate.release();
    return id;
}
int ids() { return allocateId<int>() + allocateId<float>(); }
