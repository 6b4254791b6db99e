# Man pages and completions. Their option lists come from the tables that the programs parse with.
set(launcher_dir "${PROJECT_SOURCE_DIR}/report/launcher")
add_executable(describe_options "${packaging_source_dir}/describe_options.c"
               "${launcher_dir}/settings.c" "${launcher_dir}/command.c"
               "${launcher_dir}/functions.c")
target_link_libraries(describe_options PRIVATE report)
set_target_properties(describe_options PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${packaging_binary_dir}")

function(add_manual template format program name destination)
  set(output "${packaging_binary_dir}/${format}/${name}")
  set(PROGRAM "${program}")
  string(MAKE_C_IDENTIFIER "${program}" PROGRAM_IDENTIFIER)
  set(OPTIONS "@OPTIONS@")
  configure_file("${template}" "${output}.in" @ONLY)
  add_custom_command(OUTPUT "${output}" DEPENDS describe_options "${output}.in" VERBATIM
                     COMMAND describe_options ${program} ${format} "${output}.in" "${output}")
  set(manuals ${manuals} "${output}" PARENT_SCOPE)
  install(FILES "${output}" DESTINATION "${destination}" COMPONENT programs)
endfunction()

foreach(program auditprof auditprof-report)
  add_manual("${PROJECT_SOURCE_DIR}/docs/man/${program}.1.in" man ${program} ${program}.1
             "${CMAKE_INSTALL_MANDIR}/man1")
  add_manual("${packaging_source_dir}/completion.bash.in" bash ${program} ${program}
             "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
  add_manual("${packaging_source_dir}/completion.zsh.in" zsh ${program} _${program}
             "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")
endforeach()
add_custom_target(manuals ALL DEPENDS ${manuals})

configure_file(docs/man/libaudprof.7.in "${packaging_binary_dir}/man/libaudprof.7" @ONLY)
install(FILES "${packaging_binary_dir}/man/libaudprof.7"
        DESTINATION "${CMAKE_INSTALL_MANDIR}/man7" COMPONENT programs)
