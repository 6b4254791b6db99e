if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64)$")
  set(ARCH x86_64)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm)" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(ARCH aarch64)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm)")
  set(ARCH arm)
else()
  message(FATAL_ERROR "No port for ${CMAKE_SYSTEM_PROCESSOR}: see audit/arch/arch.h")
endif()

# The modules link nothing, so no option may bring in a call to libc. They come last and so
# override a distribution's flags. gcc's link-time optimizer would merge the constructors, and call
# them without the loader's arguments.
add_compile_options(
  -O2 -fPIC -fvisibility=hidden -ffreestanding -fno-stack-protector -fno-sanitize=all -fno-lto
  -U_FORTIFY_SOURCE -fasynchronous-unwind-tables -ffunction-sections -fdata-sections
  -ftls-model=initial-exec
  $<$<COMPILE_LANG_AND_ID:C,GNU>:-fno-tree-loop-distribute-patterns>)
add_link_options(-nostdlib -Wl,-z,defs,-z,now,-z,relro,-z,noexecstack,--gc-sections,--eh-frame-hdr
                 -Wl,--exclude-libs,ALL,--build-id)
include_directories(. arch/${ARCH})
include(arch/${ARCH}/flags.cmake)

function(sources_in variable)
  list(TRANSFORM ARGN APPEND "/*.[cS]")
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Each module is a list of folders. The linker drops what a module does not use of the shared ones.
sources_in(shared common arch/${ARCH} base store record guard loader)
sources_in(stub_engine patch stubs stubs/${ARCH})
sources_in(plt_engine plt)

add_library(audprof-recorder OBJECT ${shared})
add_library(audprof MODULE ${stub_engine})
add_library(audprof-plt MODULE ${plt_engine})
# For plans of very many functions. Its address space would break programs under tight limits.
add_library(audprof-large MODULE ${stub_engine})
target_compile_definitions(audprof-large PRIVATE ARCH_ENTRY_AREA_MB=32 ARCH_RETURN_AREA_MB=64)
foreach(module audprof audprof-plt audprof-large)
  # The compiler's own helpers, such as 64-bit division on ARMv7, are linked in statically.
  target_link_libraries(${module} PRIVATE audprof-recorder gcc)
endforeach()
