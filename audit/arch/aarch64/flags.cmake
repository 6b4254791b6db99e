# Outline atomics would call into libc to learn what the processor has.
add_compile_options(-mgeneral-regs-only -mbranch-protection=bti -mno-outline-atomics
                    -fomit-frame-pointer)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-include${CMAKE_CURRENT_LIST_DIR}/marks.h>")
# RELRO would pad the file to a 64 kB page, and so nearly double it.
add_link_options(-Wl,-z,norelro)
# Clang's own assembler refuses a writable .eh_frame.
add_compile_options($<$<COMPILE_LANG_AND_ID:ASM,Clang>:-fno-integrated-as>)
# Boards are short of storage, so code that no ordinary call runs is built for size.
file(GLOB cold_sources CONFIGURE_DEPENDS common/*.c guard/*.c loader/*.c patch/*.c store/*.c)
set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS -Os)
