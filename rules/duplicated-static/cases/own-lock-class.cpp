#include <atomic>

class Turnstile {
public:
    void lock() {
        while (held.exchange(true)) {
        }
    }
    void unlock() { held = false; }

private:
    std::atomic<bool> held{false};
};

struct Pass {
    explicit Pass(Turnstile& gate) : gate(gate) { gate.lock(); }
    ~Pass() { gate.unlock(); }
    Turnstile& gate;
};

int visitors;

template <typename T>
void visit() {
    static Turnstile entrance;  // expect: duplicated-static
    Pass pass(entrance);
    ++visitors;
}

template void visit<int>();
template void visit<char>();
