foreach(name fast exact)
  add_executable(${name} main.c step.c)
  target_compile_definitions(${name} PRIVATE STEP=step_${name})
endforeach()
