#include <mutex>
int nextId;
struct Node { int id; Node() : id(nextId++) {} };
template <class T> Node* make() {
    static std::mutex m; // expect: duplicated-static
    std::lock_guard<std::mutex> g(m);
    return new Node();
}
template <class T> int make2() {
    static std::mutex m; // expect: duplicated-static
    std::lock_guard<std::mutex> g(m);
    Node n;
    return n.id;
}
void f() { make<int>(); make<char>(); make2<int>(); make2<char>(); }
