#include <map>
#include <mutex>
#include <string>
#include <typeinfo>
std::map<std::string, size_t> sizes;
template <class T> void ensureRegistered() {
    static bool registered = false;
    if (!registered) {
        sizes[typeid(T).name()] = sizeof(T);
        registered = true;
    }
}
int main() { ensureRegistered<int>(); ensureRegistered<float>(); }
