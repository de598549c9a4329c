add_library(kernels clear.cu)
add_executable(trainer main.cpp)
target_link_libraries(trainer kernels)
