add_library(runner STATIC runner.cpp)
add_executable(checks gain.cu)
target_link_libraries(checks runner)
