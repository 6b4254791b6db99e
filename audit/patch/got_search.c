#include "patch/got_search.h"

#include "base/text.h"
#include "common/self_check.h"

enum {
    SMALL_LIBRARY_BYTES = 128 << 10,
    SMALL_PROGRAM_BYTES = 1 << 20,
    /* Ordinary code takes the address of far fewer than one in this many of its imports. */
    PLT_SLOTS_PER_GOT_SLOT = 4,
};

/* Compilers call these, and nobody takes their address. */
static const char signs_of_no_plt[] =
    "__stack_chk_fail __errno_location __tls_get_addr _Unwind_Resume __assert_fail ";

static size_t code_bytes(const struct object *object)
{
    size_t bytes = 0;

    for (size_t i = 0; i < object->header_count; i++)
        if (object->headers[i].p_type == PT_LOAD && object->headers[i].p_flags & PF_X)
            bytes += object->headers[i].p_filesz;
    return bytes;
}

static bool avoids_plt(const struct slot_table *table)
{
    size_t plt_count = relocations_count(table->object->slot_relocations);
    size_t import_count = 0;

    FOR_EACH_SLOT (slot, table) {
        if (slot_symbol(table, slot)->st_shndx != SHN_UNDEF)
            continue;
        if (text_is_among(slot_name(table, slot), signs_of_no_plt))
            return true;
        import_count += slot_is_typed(table, slot);
    }
    return import_count * PLT_SLOTS_PER_GOT_SLOT > plt_count || table->function_count > plt_count;
}

static bool checks_itself(const struct object *object)
{
    for (size_t i = 0; i < COUNT_OF(signs_of_self_check); i++)
        if (object_exports(object, signs_of_self_check[i]))
            return true;
    return false;
}

bool got_search_is_whole(const struct slot_table *table)
{
    size_t small_bytes = table->object->is_program ? SMALL_PROGRAM_BYTES : SMALL_LIBRARY_BYTES;

    return (code_bytes(table->object) <= small_bytes || avoids_plt(table)) &&
           !checks_itself(table->object);
}
