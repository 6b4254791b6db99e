find_program(PROTOC_C protoc-c REQUIRED)
add_custom_command(OUTPUT pprof.pb-c.c pprof.pb-c.h
                   COMMAND "${PROTOC_C}" --c_out=. "-I${CMAKE_CURRENT_LIST_DIR}" pprof.proto
                   DEPENDS "${CMAKE_CURRENT_LIST_DIR}/pprof.proto" VERBATIM)
target_sources(report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/pprof.pb-c.c"
                              "${CMAKE_CURRENT_BINARY_DIR}/pprof.pb-c.h")
