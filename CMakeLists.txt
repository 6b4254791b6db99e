cmake_minimum_required(VERSION 3.18)
project(auditprof VERSION 2.0.0 LANGUAGES C ASM
        DESCRIPTION "Finds why an unmodified Linux program is slow")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)

option(AUDITPROF_MODULES_ONLY "Build only the audit modules" ${CMAKE_CROSSCOMPILING})
option(AUDITPROF_TESTS "Build the tests" OFF)
option(AUDITPROF_WERROR "Treat warnings as errors" OFF)
set(AUDITPROF_SANITIZE "" CACHE STRING "Sanitizers for the programs, such as address,undefined")

add_compile_options(-Wall -Wextra $<$<BOOL:${AUDITPROF_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE)

# The build tree mirrors an installation, so the launcher finds the modules the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}")

add_subdirectory(audit)
if(NOT AUDITPROF_MODULES_ONLY)
  add_subdirectory(report)
endif()
if(AUDITPROF_TESTS AND NOT AUDITPROF_MODULES_ONLY)
  enable_testing()
  foreach(suite bench unit cli scenario fuzz package)
    add_subdirectory(test/${suite})
  endforeach()
endif()
include(Packaging)
