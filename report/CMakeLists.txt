find_package(PkgConfig REQUIRED)
pkg_check_modules(REPORT_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL
                  libelf libdw capstone jansson zlib libprotobuf-c ncursesw)
set(capstone_version "${REPORT_LIBRARIES_capstone_VERSION}")
if(NOT capstone_version MATCHES "^[45]\\.")
  message(FATAL_ERROR "The reporter needs Capstone 4 or 5, but pkg-config found ${capstone_version}. "
                      "(Version 6 describes ARM instructions differently, and patches rely on that.) "
                      "Name another with PKG_CONFIG_PATH, or build only the modules with "
                      "-DAUDITPROF_MODULES_ONLY=ON.")
endif()
find_library(IBERTY_LIBRARY iberty REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

# All of both programs but their main files.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/report/(cli/main\\.c|launcher/.*)$")
file(GLOB common_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/audit/common/*.c")
add_library(report STATIC ${sources} ${common_sources})
target_include_directories(report PUBLIC . "${PROJECT_SOURCE_DIR}/audit"
                                         "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(report PUBLIC _FILE_OFFSET_BITS=64
                                  PRIVATE AUDITPROF_VERSION="${PROJECT_VERSION}")
target_link_libraries(report PUBLIC PkgConfig::REPORT_LIBRARIES ${IBERTY_LIBRARY} ${CSV_LIBRARY} m)
target_link_options(report PUBLIC LINKER:--as-needed)
if(AUDITPROF_SANITIZE)
  target_compile_options(report PUBLIC -fsanitize=${AUDITPROF_SANITIZE} -fno-sanitize-recover=all
                                       -fno-omit-frame-pointer)
  target_link_options(report PUBLIC -fsanitize=${AUDITPROF_SANITIZE})
endif()

# These add generated sources to the target `report`.
include(formats/pprof.cmake)
include(page/page.cmake)

function(add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE report)
  target_link_options(${name} PRIVATE LINKER:--undefined=opt_out_note)
  install(TARGETS ${name} RUNTIME COMPONENT programs)
endfunction()

add_program(auditprof-report cli/main.c)
add_subdirectory(launcher)
