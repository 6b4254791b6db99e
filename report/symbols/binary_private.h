/* What the files of this folder know about a binary. */
#ifndef AUDITPROF_SYMBOLS_BINARY_PRIVATE_H
#define AUDITPROF_SYMBOLS_BINARY_PRIVATE_H

#include "symbols/finder.h"

#include <gelf.h>

struct build_id {
    const uint8_t *bytes;
    size_t length;
};

struct binary {
    struct finder *finder;
    struct store *store;
    const char *path;
    struct build_id build_id;
    uint64_t recorded_unix_ns;
    bool recorded; /* else any file at the path will do */

    bool elf_sought, debug_elf_sought, symbol_elf_sought, dwarf_sought;
    bool debug_elf_is_distributed; /* it is the system's, or a server's */
    unsigned machine;
    Elf *elf, *debug_elf, *symbol_elf;
    const char *elf_path, *debug_path;
    const struct address_list *segments, *code_sections;
    struct symbol_index *symbol_index;
    struct Dwarf *dwarf;

    const char *problem; /* the latest notice about its files, or NULL */
    bool lacks_split_unit;
    bool lacks_names; /* it is a stripped program, and a function had to go by its address */
};

#endif
