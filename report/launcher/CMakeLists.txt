file(GLOB sources CONFIGURE_DEPENDS *.c)
add_program(auditprof ${sources})

file(RELATIVE_PATH modules_from_programs "${CMAKE_INSTALL_FULL_BINDIR}"
     "${CMAKE_INSTALL_FULL_LIBDIR}")
target_compile_definitions(auditprof PRIVATE MODULES_FROM_PROGRAMS="${modules_from_programs}")
