add_library(core sums.cu)
add_executable(simulate main.cu)
target_link_libraries(simulate core)
