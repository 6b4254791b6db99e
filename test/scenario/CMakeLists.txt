# run.py checks the programs in programs/, a folder to a test. Each NAME_test.py is a unittest module.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

function(add_scenario_test name)
  add_test(NAME scenario.${name} COMMAND Python3::Interpreter -B ${ARGN}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(scenario.${name} PROPERTIES LABELS scenario TIMEOUT 1200 ENVIRONMENT
    "BIN_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};LIB_DIR=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
endfunction()

string(REGEX REPLACE "^arm.*" arm architecture "${CMAKE_SYSTEM_PROCESSOR}")
foreach(group conventions control signals threads processes sandbox loader routes ${architecture})
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/programs/${group}")
    add_scenario_test(${group} run.py --jobs 1 --build "${PROJECT_BINARY_DIR}"
                      --modules "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}" ${group}/)
  endif()
endforeach()
add_scenario_test(all_functions run.py --jobs 1 --build "${PROJECT_BINARY_DIR}" --functions "*"
                  --bindings lazy --setups time)

file(GLOB tests CONFIGURE_DEPENDS *_test.py)
foreach(source IN LISTS tests)
  get_filename_component(name "${source}" NAME_WE)
  add_scenario_test(${name} ../run_module.py ${name})
endforeach()
