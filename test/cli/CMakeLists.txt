# Each NAME_test.py is a unittest module that runs the programs; harness.py has what they share.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_executable(make_recording make_recording.c)
target_link_libraries(make_recording PRIVATE test_support)
set_target_properties(make_recording PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# Any further arguments are settings for the test's environment.
function(add_cli_test name module)
  add_test(NAME cli.${name} COMMAND Python3::Interpreter -B ../run_module.py ${module}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(cli.${name} PROPERTIES LABELS cli TIMEOUT 900 ENVIRONMENT
    "BUILD_DIR=${PROJECT_BINARY_DIR};BIN_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};LIB_DIR=${CMAKE_LIBRARY_OUTPUT_DIRECTORY};MAKE_RECORDING=$<TARGET_FILE:make_recording>;CC=${CMAKE_C_COMPILER};${ARGN}")
endfunction()

file(GLOB tests CONFIGURE_DEPENDS *_test.py)
foreach(source IN LISTS tests)
  get_filename_component(name "${source}" NAME_WE)
  add_cli_test(${name} ${name})
  if(name MATCHES "^page_")
    add_cli_test(${name}.firefox ${name} PAGE_BROWSER=firefox)
  endif()
endforeach()
