#include <mutex>
#include <vector>

struct Table { std::vector<int> rows; };
template <class T> class Writer {
    Table& table_;
public:
    explicit Writer(Table& t) : table_(t) {}
    void add(T v) {
        static std::mutex m;
        static constexpr int scale = sizeof(T);
        std::lock_guard<std::mutex> g(m);
        table_.rows.push_back(int(v) * scale);
    }
};
template class Writer<float>;
template class Writer<short>;
