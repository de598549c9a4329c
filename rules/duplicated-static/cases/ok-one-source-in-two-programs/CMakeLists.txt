project(tools C)
add_executable(encode main.c log.c)
add_executable(decode main.c log.c)
target_compile_definitions(decode PRIVATE DECODE)
