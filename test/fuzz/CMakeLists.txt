# Each NAME_fuzz.c is a libFuzzer target, seeded from seeds/NAME/. It needs a build of its own:
#   CC=clang cmake -DAUDITPROF_TESTS=ON -DAUDITPROF_SANITIZE=address,undefined,fuzzer-no-link
# In any other build the targets are only compiled.
# A seed alone does not fix the inputs: libFuzzer rereads its corpus by the clock, and copies what
# the code compares, which may be addresses and times.
set(AUDITPROF_FUZZ_LIMIT -runs=20000 -reload=0 -use_cmp=0
    CACHE STRING "How long each target runs under CTest, and on which inputs")

file(GLOB targets CONFIGURE_DEPENDS *_fuzz.c)
if(NOT AUDITPROF_SANITIZE MATCHES "fuzzer-no-link")
  if(targets)
    add_library(fuzz_targets OBJECT ${targets})
    target_link_libraries(fuzz_targets PRIVATE test_support)
  endif()
  return()
endif()

add_custom_target(fuzzers)
foreach(source IN LISTS targets)
  get_filename_component(name "${source}" NAME_WE)
  string(REGEX REPLACE "_fuzz$" "" subject ${name})
  add_executable(${name} "${source}")
  add_dependencies(fuzzers ${name})
  target_link_libraries(${name} PRIVATE test_support)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/corpus/${subject}")
  file(GLOB seeds "seeds/${subject}")
  add_test(NAME fuzz.${subject}
           COMMAND setarch --addr-no-randomize $<TARGET_FILE:${name}> -seed=1 ${AUDITPROF_FUZZ_LIMIT}
                   -timeout=60 -rss_limit_mb=2048 corpus/${subject} ${seeds})
  set_tests_properties(fuzz.${subject} PROPERTIES LABELS fuzz)
endforeach()
