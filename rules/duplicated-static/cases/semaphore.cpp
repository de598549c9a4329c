#include <semaphore>

int deviceOwner;

template <int Id>
void claim() {
    static std::binary_semaphore turn{1};  // expect: duplicated-static
    turn.acquire();
    deviceOwner = Id;
    turn.release();
}

template void claim<1>();
template void claim<2>();
