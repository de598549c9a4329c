cmake_minimum_required(VERSION 3.24)
project(bump CUDA)
add_library(bump SHARED bump.cu)
target_compile_options(bump PRIVATE --default-stream per-thread)
