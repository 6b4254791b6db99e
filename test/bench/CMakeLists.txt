# The benchmarks are scripts that build their own programs. These need the reporter's code.
add_executable(naming_time naming_time.c)
target_link_libraries(naming_time PRIVATE report)
