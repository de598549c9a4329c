#include "solver.hpp"

void rows(int n) {
    Solve solve;
    SERIALISED(solve(n));
}
