project(frame CUDA)
add_library(frame SHARED hash.cu)
list(APPEND FRAME_FLAGS --expt-relaxed-constexpr --default-stream=per-thread)
target_compile_options(frame PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${FRAME_FLAGS}>")
