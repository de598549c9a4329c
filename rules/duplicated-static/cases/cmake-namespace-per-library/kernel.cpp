#include <mutex>

extern float tile[64];

namespace ISA {

void run() {
    static std::mutex tiling;  // expect: duplicated-static
    std::lock_guard<std::mutex> hold(tiling);
    tile[0] = 1;
}

}  // namespace ISA
