# What `cmake --install` and `cpack` deliver. The component `programs` is the whole product, and
# `modules` is all that a target machine needs; each makes a package that stands alone.
set(packaging_source_dir "${CMAKE_CURRENT_LIST_DIR}/packaging")
set(packaging_binary_dir "${PROJECT_BINARY_DIR}/packaging")
file(MAKE_DIRECTORY "${packaging_binary_dir}")

function(install_modules)
  install(TARGETS audprof audprof-plt audprof-large
          LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}" ${ARGN})
endfunction()

if(AUDITPROF_MODULES_ONLY)
  install_modules(COMPONENT modules)
  set(CPACK_COMPONENTS_ALL modules)
else()
  install_modules(COMPONENT modules EXCLUDE_FROM_ALL)
  install_modules(COMPONENT programs)
  set(CPACK_COMPONENTS_ALL programs modules)

  install(FILES README.md CHANGELOG.md COPYING TYPE DOC COMPONENT programs OPTIONAL)
  install(DIRECTORY docs TYPE DOC COMPONENT programs PATTERN man EXCLUDE)
  include("${packaging_source_dir}/PackageConfig.cmake")
  # They are written by a program that must run here.
  if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
    include("${packaging_source_dir}/Manuals.cmake")
  endif()
endif()
include("${packaging_source_dir}/Packages.cmake")
