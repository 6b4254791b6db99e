find_package(PkgConfig REQUIRED)
pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

file(GLOB support CONFIGURE_DEPENDS ../support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC ..)
target_link_libraries(test_support PUBLIC report)
target_compile_definitions(test_support PUBLIC TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}/test")

add_library(unit_main STATIC unit_main.c gate_fixture.c)
target_link_libraries(unit_main PUBLIC test_support PkgConfig::CHECK)

file(GLOB tests CONFIGURE_DEPENDS *_test.c)
foreach(source IN LISTS tests)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE unit_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME unit.${name} COMMAND ${name})
  set_tests_properties(unit.${name} PROPERTIES LABELS unit)
endforeach()

get_directory_property(module_headers DIRECTORY "${PROJECT_SOURCE_DIR}/audit" INCLUDE_DIRECTORIES)
target_include_directories(thread_state_test PRIVATE ${module_headers})
