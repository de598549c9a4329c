// The lock is one for each T and U, the total only one for each T.
#include <mutex>

template <typename T>
struct Sum {
    static inline T total;

    template <typename U>
    static void add(U value) {
        static std::mutex totalLock;  // expect: duplicated-static
        std::scoped_lock hold(totalLock);
        total += value;
    }
};

void addBoth() {
    Sum<double>::add(1);
    Sum<double>::add(2.5f);
}
