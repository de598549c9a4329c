#pragma once
#include <map>
#include <mutex>
#include <string>
#include <typeinfo>
class Registry {
public:
    static Registry& get() { static Registry r; return r; }
    void add(const std::string& n, size_t s) { std::lock_guard<std::mutex> g(m_); put(n, s); }
    void addPair(const std::string& n, size_t s) { add(n, s); add(n + "*", sizeof(void*)); }
private:
    void put(const std::string& n, size_t s) { sizes_[n] = s; }
    std::mutex m_;
    std::map<std::string, size_t> sizes_;
};
template <class T> void ensure() {
    static std::once_flag once;
    std::call_once(once, [] { Registry::get().addPair(typeid(T).name(), sizeof(T)); });
}
