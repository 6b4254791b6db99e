# The benchmarks are scripts that build their own programs. This one needs the reporter's code.
add_executable(gate_replay gate_replay.c)
target_link_libraries(gate_replay PRIVATE report)
