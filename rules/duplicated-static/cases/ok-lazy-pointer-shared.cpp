#include <mutex>
struct Config { int width; };
static Config* config;
Config* getConfig() { if (!config) config = new Config{4}; return config; }
template <class T> int lanes() {
    static bool known = false;
    static int n;
    if (!known) { n = getConfig()->width / sizeof(T); known = true; }
    return n;
}
int main() { return lanes<char>() + lanes<short>(); }
