#include <map>
#include <mutex>

struct Planner;
Planner* planner;
int plans;
void addPlan(Planner* planner, int size);

inline int counted(int size) { return size + plans++; }
inline int planned(int size) {
    addPlan(planner, size);
    return size;
}

template <typename Plan>
class Cache {
public:
    void count(int size) {
        static std::mutex lock;  // expect: duplicated-static
        std::lock_guard<std::mutex> hold(lock);
        known[counted(size)] = Plan();
    }

    // The callee only hands its global to unseen code, as it would a log, and the lock has a member to guard.
    void plan(int size) {
        static std::mutex lock;  // miss: duplicated-static
        std::lock_guard<std::mutex> hold(lock);
        known[planned(size)] = Plan();
    }

private:
    std::map<int, Plan> known;
};

template class Cache<float>;
template class Cache<double>;
