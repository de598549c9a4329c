#include <mutex>
#include <vector>

struct Registry {
    std::vector<const char*> names;
    static Registry& get() { static Registry r; return r; }
};
template <class D> class Plugin {
    static inline std::mutex lock_;  // expect: duplicated-static
public:
    void announce() {
        std::scoped_lock g(lock_);
        Registry::get().names.push_back(D::name());
    }
};
struct Png : Plugin<Png> { static const char* name() { return "png"; } };
struct Jpeg : Plugin<Jpeg> { static const char* name() { return "jpeg"; } };
void loadPng() { Png{}.announce(); }
void loadJpeg() { Jpeg{}.announce(); }
