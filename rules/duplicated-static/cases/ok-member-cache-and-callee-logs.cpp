#include <map>
#include <mutex>

struct Log;
Log* errors;
void report(Log* log, const char* text);

inline int keyOf(int size) {
    if (size < 0) report(errors, "negative size");
    return size / 8;
}

template <typename Plan>
class Plans {
public:
    Plan& get(int size) {
        static std::mutex lock;
        std::lock_guard<std::mutex> guard(lock);
        return plans.emplace(keyOf(size), Plan()).first->second;
    }

private:
    std::map<int, Plan> plans;
};

template class Plans<float>;
template class Plans<double>;
