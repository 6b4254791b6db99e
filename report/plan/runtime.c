#include "plan/runtime.h"

#include "common/filter.h"
#include "common/markers.h"
#include "plan/dynamic.h"
#include "symbols/elf_file.h"

#include <string.h>

static const struct marker section_markers[] = {
    { ".note.go.buildid", WALKS_STACKS("Go's runtime") },
    { ".gopclntab", WALKS_STACKS("Go's runtime") },
    { ".data.rel.ro.gopclntab", WALKS_STACKS("Go's runtime") },
    { ".go.buildinfo", WALKS_STACKS("Go's runtime") },
    { ".llvm_stackmaps", WALKS_STACKS("code for a garbage collector") },
    { ".svm_heap", WALKS_STACKS("a GraalVM image") },
};

/* Symbols that the object defines or imports. */
static const struct marker reference_markers[] = {
    { "stg_upd_frame_info", WALKS_STACKS("Haskell code") },
};

static const char *marker_refusal(const struct marker *markers, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (markers[i].name[0] == name[0] && strcmp(markers[i].name, name) == 0)
            return markers[i].refusal;
    return NULL;
}

static void visit_symbol(void *context, const struct elf_symbol *symbol)
{
    const char **refusal = context;
    if (!*refusal && symbol->entry.st_shndx != SHN_UNDEF)
        *refusal = marker_refusal(symbol_markers, symbol_marker_count, symbol->name);
    if (!*refusal)
        *refusal = marker_refusal(reference_markers, LENGTH_OF(reference_markers), symbol->name);
}

const char *runtime_object_refusal(struct binary *binary)
{
    Elf *elf = binary_elf(binary);
    unsigned machine = binary_machine(binary);
    if (!isa_for(machine, false) || (gelf_getclass(elf) == ELFCLASS32) != (machine == EM_ARM))
        return "its architecture is not supported";

    GElf_Shdr header;
    const char *name, *refusal = NULL;
    for (Elf_Scn *at = NULL; !refusal && (at = elf_file_next_section(elf, at, &header, &name));)
        refusal = marker_refusal(section_markers, LENGTH_OF(section_markers), name);
    elf_file_visit_symbols(elf, SHT_DYNSYM, visit_symbol, &refusal);
    elf_file_visit_symbols(binary_symbol_elf(binary), SHT_SYMTAB, visit_symbol, &refusal);

    struct dynamic dynamic = dynamic_of(binary);
    if (!refusal && dynamic.relocates_code)
        refusal = "the loader rewrites its code (text relocations)";
    dynamic_free(&dynamic);
    return refusal;
}

const char *runtime_function_refusal(const struct routine *routine)
{
    static const char fragments[] = "__x86_*thunk*,__llvm_retpoline*,__llvm_external_retpoline*,"
                                    "OUTLINED_FUNCTION_*,__*_veneer,__*_from_thumb,__*_from_arm,"
                                    "__AArch64*Thunk_*,__llvm_slsblr_thunk*,__call_indirect_x*";
    for (uint32_t i = 0; i < routine->symbol_count; i++) {
        const struct function_symbol *symbol = &routine->symbols[i];
        if (symbol->ifunc)
            return "it is an IFUNC resolver; name the implementation instead";
        if ((symbol->name[0] == 'O' || strncmp(symbol->name, "__", 2) == 0) &&
            filter_matches(fragments, symbol->name, NULL))
            return "it is a fragment that the toolchain made, not a function";
        /* glibc's cancellation handler tests whether it interrupted these very instructions. */
        if (strcmp(symbol->name, "__syscall_cancel_arch") == 0)
            return "its code must run at its own address";
    }
    return NULL;
}
