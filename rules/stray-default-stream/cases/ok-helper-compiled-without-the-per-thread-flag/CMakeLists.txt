add_library(tally tally.cu clear.cpp)
target_compile_options(tally PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--default-stream per-thread>)
