#include <mutex>

int registered;
#define TYPES(X) X(int) X(float) X(double)
#define REGISTER(T) \
    void register_##T() { \
        static std::recursive_mutex m; /* expect: duplicated-static */ \
        std::unique_lock<std::recursive_mutex> g(m); \
        registered += sizeof(T); \
    }
TYPES(REGISTER)
