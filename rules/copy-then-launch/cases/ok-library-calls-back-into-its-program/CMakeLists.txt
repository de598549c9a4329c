add_library(jobs SHARED jobs/job.cpp)
install(FILES jobs/job.h DESTINATION include)
add_executable(viewer app/main.cu)
