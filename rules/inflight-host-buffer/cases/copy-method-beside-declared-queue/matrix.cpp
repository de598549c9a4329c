#include "executor.hpp"

template <class Matrix> void setCorner(Matrix& matrix) {
    auto executor = matrix.executor();
    float corner[4] = {1, 0, 0, 1};
    executor->copy(corner, matrix.values(), 4);
}
