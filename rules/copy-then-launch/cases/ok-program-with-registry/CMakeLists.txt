project(bench CUDA CXX)
add_executable(bench main.cpp blur.cu)
