project(host CUDA)
add_library(plugin SHARED tests/plugin/gain.cu)
