/* What the files of this folder know about a finder and a binary. */
#ifndef AUDITPROF_SYMBOLS_BINARY_PRIVATE_H
#define AUDITPROF_SYMBOLS_BINARY_PRIVATE_H

#include "symbols/binary.h"
#include "symbols/store.h"

#include <gelf.h>

struct finder {
    struct store *store;
    struct search_paths paths;
    ARRAY(const char *) notices;
    bool debug_dirs_indexed;
};

struct build_id {
    const uint8_t *bytes;
    size_t length;
};

struct segment {
    uint64_t address;
    const uint8_t *bytes;
    size_t size;
    bool executable;
};

struct binary {
    struct finder *finder;
    struct store *store;
    const char *path;
    struct build_id build_id;
    bool recorded; /* else any file at the path will do */
    uint64_t recorded_unix_ns;

    bool elf_sought, debug_elf_sought, dwarf_sought;
    Elf *elf;
    const char *elf_path;
    unsigned machine;
    const struct address_list *segments;
    Elf *debug_elf;
    const char *debug_path;
    struct Dwarf *dwarf;
};

/* Says each sentence once. */
void finder_add_notice(struct finder *finder, const char *sentence);

/* The file that has the full symbol table, if any does. */
Elf *binary_symbol_elf(struct binary *binary);

/* The loaded segment whose file bytes include `address`, or NULL. */
const struct segment *binary_segment(struct binary *binary, uint64_t address);

/* The first program header of this type. */
bool binary_program_header(struct binary *binary, unsigned type, GElf_Phdr *header);

/* Reads a little-endian number of 1 to 8 bytes. */
bool binary_read(struct binary *binary, uint64_t address, size_t bytes, uint64_t *value);

#endif
