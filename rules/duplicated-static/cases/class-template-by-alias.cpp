#include <mutex>

struct Context {
    int users;
};
static Context context;

template <class T>
class Handle {
public:
    Handle() {
        static std::mutex opening;  // expect: duplicated-static
        std::lock_guard<std::mutex> hold(opening);
        Context* c = &context;
        c->users += 1;
    }
};

using Floats = Handle<float>;

void start() {
    Floats a;
    Handle<double> b;
}
