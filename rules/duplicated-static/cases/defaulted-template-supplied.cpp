#include <mutex>

int sessions;

template <typename T = void>
void openSession() {
    static std::mutex opening;  // expect: duplicated-static
    std::lock_guard<std::mutex> hold(opening);
    ++sessions;
}

void login() { openSession(); }
void loginAsGuest() { openSession<int>(); }
