#include "symbols/sampled_code.h"

#include "symbols/binary_private.h"
#include "symbols/function_table.h"

/* Inflating a distribution's debug file takes longer than many a run, and would split a function
   such as malloc into parts that its user cannot change. */
static bool has_own_dwarf(struct binary *binary)
{
    return !binary_debug_elf(binary) || !binary->debug_elf_is_distributed;
}

struct location sampled_code_at(struct binary *binary, uint64_t address, uint64_t *entry)
{
    struct function_symbol holder;
    bool is_bounded = function_at(binary, address, &holder);
    if (!is_bounded)
        holder = (struct function_symbol){ .address = address };
    *entry = is_bounded ? holder.address : 0;
    struct location location = { 0 };
    if (!is_bounded && function_is_stub(binary, address))
        location.function =
            binary_is_plt(binary, address) ? "(own code) in the PLT" : "(own code) in thunks";
    else if (has_own_dwarf(binary))
        location = *location_outside_system_headers(location_at(binary, address));
    else if (holder.name)
        location.function = location_source_name(binary, holder.name);
    if (!location.function)
        location.function = function_label(binary, &holder);
    return location;
}
