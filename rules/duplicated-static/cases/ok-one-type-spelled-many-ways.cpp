#include <mutex>

static long total;
using Count = unsigned int;
struct Table {
    typedef unsigned Size;
};

template <class T>
static void add(T n) {
    static std::mutex m;
    std::lock_guard<std::mutex> g(m);
    total += n;
}

void addCount(Count n) { add(n); }
void addSize(Table::Size n) { add(n); }
void addOne() {
    using Small = Count;
    add<Small>(1);
}
