#include <mutex>
#include <vector>

template <class D> struct Registry {
    std::vector<D*> live;
    static Registry& get() { static Registry r; return r; }
};
template <class D> class Tracked {
    static inline std::mutex lock_;
public:
    void announce() {
        std::scoped_lock g(lock_);
        Registry<D>::get().live.push_back(static_cast<D*>(this));
    }
};
struct Png : Tracked<Png> {};
struct Jpeg : Tracked<Jpeg> {};
void load(Png& p, Jpeg& j) { p.announce(); j.announce(); }
