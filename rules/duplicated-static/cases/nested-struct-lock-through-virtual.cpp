#include <mutex>
#include <shared_mutex>
#include <vector>

struct Sink { virtual void put(int) = 0; };
struct Global : Sink {
    static inline std::vector<int> rows;
    void put(int v) override { rows.push_back(v); }
};
static Sink& sink() { static Global g; return g; }
template <int Level> struct Logger {
    static void write(int v) {
        static std::shared_mutex m;  // expect: duplicated-static
        std::unique_lock<std::shared_mutex> g(m);
        sink().put(v + Level);
    }
};
void info(int v) { Logger<0>::write(v); }
void warn(int v) { Logger<1>::write(v); }
