#include <mutex>

int balance;

#define EXCLUSIVELY(statement)                                  \
    do {                                                        \
        static std::mutex only; /* expect: duplicated-static */ \
        std::lock_guard<std::mutex> hold(only);                 \
        statement;                                              \
    } while (0)

void deposit(int amount) { EXCLUSIVELY(balance += amount); }
void withdraw(int amount) { EXCLUSIVELY(balance -= amount); }
