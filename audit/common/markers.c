#include "markers.h"

#define CHECKS_ITSELF "it checks its own code (FIPS)"

const struct marker symbol_markers[] = {
    { "_rtld_global", "it is the dynamic loader" },
    { "__morestack", WALKS_STACKS("split-stack code") },
    { "caml_start_program", WALKS_STACKS("OCaml's runtime") },
    { "caml_plugin_header", WALKS_STACKS("OCaml code") },
    { "StgRun", WALKS_STACKS("GHC's runtime") },
    { "JVM_GetStackAccessControlContext", WALKS_STACKS("a Java virtual machine") },
    { "_ZN2v87Isolate10GetCurrentEv", WALKS_STACKS("V8") },
    { "_Z11JS_ShutDownv", WALKS_STACKS("SpiderMonkey") },
    { "JSGlobalContextCreate", WALKS_STACKS("JavaScriptCore") },
    { "coreclr_initialize", WALKS_STACKS(".NET's runtime") },
    { "mono_jit_init", WALKS_STACKS("Mono") },
    { "mono_aot_file_info", WALKS_STACKS("Mono's precompiled code") },
    { "Dart_Initialize", WALKS_STACKS("Dart's runtime") },
    { "_kDartVmSnapshotInstructions", WALKS_STACKS("Dart code") },
    { "call_into_lisp", WALKS_STACKS("a Lisp runtime") },
    { "lj_vm_call", WALKS_STACKS("LuaJIT") },
    { "RhpReversePInvoke", WALKS_STACKS(".NET's runtime") },
    { "DotNetRuntimeDebugHeader", WALKS_STACKS(".NET's runtime") },
    { "BORINGSSL_bcm_text_start", CHECKS_ITSELF },
    { "BORINGSSL_integrity_test", CHECKS_ITSELF },
    { "FIPS_incore_fingerprint", CHECKS_ITSELF },
    { "wolfCrypt_GetCoreHash_fips", CHECKS_ITSELF },
};

const size_t symbol_marker_count = sizeof symbol_markers / sizeof *symbol_markers;
