#include <algorithm>
#include <mutex>
#include <string>
#include <vector>
struct Settings { int width; } settings = {4};
std::string prefix = "x";
template <class T> void fill(int n) {
    static std::mutex m;
    static std::vector<std::string> names;
    std::lock_guard<std::mutex> g(m);
    names.resize(std::max(n, settings.width));
    names.push_back(prefix);
}
void f() { fill<int>(1); fill<char>(1); }
