#include "symbols/sampled_code.h"

#include "symbols/elf_file.h"
#include "symbols/function_table.h"

#include <string.h>

/* Inflating a distribution's debug file takes longer than many a run, and would split a function
   such as malloc into parts that its user cannot change. */
static bool has_own_dwarf(struct binary *binary)
{
    return !binary_debug_elf(binary) || !strstr(binary->debug_path, "/usr/lib/debug/");
}

static bool is_in_plt(struct binary *binary, uint64_t address)
{
    GElf_Shdr header;
    const char *name;
    for (Elf_Scn *at = NULL; (at = elf_file_next_section(binary->elf, at, &header, &name));)
        if (header.sh_flags & SHF_EXECINSTR && address - header.sh_addr < header.sh_size)
            return strncmp(name, ".plt", strlen(".plt")) == 0;
    return false;
}

struct location sampled_code_at(struct binary *binary, uint64_t address, uint64_t *entry)
{
    struct function_symbol holder;
    bool is_bounded = function_at(binary, address, &holder);
    if (!is_bounded)
        holder = (struct function_symbol){ .address = address };
    *entry = is_bounded ? holder.address : 0;
    struct location location = { 0 };
    if (has_own_dwarf(binary))
        location = *location_outside_system_headers(location_at(binary, address));
    else if (holder.name)
        location.function = location_source_name(binary, holder.name);
    if (!location.function)
        location.function = !holder.name && is_in_plt(binary, address)
                                ? "(own code) in the PLT"
                                : function_label(binary, &holder);
    return location;
}
