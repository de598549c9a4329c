cmake_minimum_required(VERSION 3.24)
project(solver CXX CUDA)
add_executable(solver main.cpp step.cu)
