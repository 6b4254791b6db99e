# These install and package this build in temporary folders, and use what they find there.
if(AUDITPROF_MODULES_ONLY OR CMAKE_CROSSCOMPILING)
  return()
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB tests CONFIGURE_DEPENDS *_test.py)
foreach(source IN LISTS tests)
  get_filename_component(name "${source}" NAME_WE)
  add_test(NAME package.${name} COMMAND Python3::Interpreter -B ../run_module.py ${name}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  # Each installation rewrites the build's install_manifest.txt.
  set_tests_properties(package.${name} PROPERTIES LABELS package TIMEOUT 600
    RESOURCE_LOCK install_manifest ENVIRONMENT
    "BUILD_DIR=${PROJECT_BINARY_DIR};LIBDIR=${CMAKE_INSTALL_LIBDIR};CMAKE=${CMAKE_COMMAND};CC=${CMAKE_C_COMPILER}")
endforeach()
