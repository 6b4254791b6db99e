/* Opening files whose names come from a recording, and simple questions about an ELF file. */
#ifndef AUDITPROF_SYMBOLS_ELF_FILE_H
#define AUDITPROF_SYMBOLS_ELF_FILE_H

#include "symbols/binary_private.h"

#include <sys/stat.h>

/* Opens a regular file for reading, or returns -1: a device or a pipe could block, or act on being
   opened. With a `root`, the path and its symbolic links are taken as inside that folder. */
int open_regular_file(const char *root, const char *path, struct stat *status);

/* Takes over `fd`, which may be -1. Returns NULL if it is not an ELF file. */
Elf *elf_file_open(int fd);

struct build_id elf_file_build_id(Elf *elf);
const char *build_id_text(struct store *store, struct build_id id); /* interned hexadecimal */

unsigned elf_file_machine(Elf *elf); /* EM_NONE for NULL */

/* Steps through the sections, from NULL. `name` is never NULL. */
Elf_Scn *elf_file_next_section(Elf *elf, Elf_Scn *section, GElf_Shdr *header, const char **name);

bool elf_file_section(Elf *elf, const char *name, GElf_Shdr *header);

struct elf_symbol {
    GElf_Sym entry;
    const char *name;
    bool in_code;
    bool superseded; /* an old version, kept for programs that were linked against it */
};

/* Calls `visit` for each named symbol in the tables of this type. `elf` may be NULL. */
void elf_file_visit_symbols(Elf *elf, unsigned section_type,
                            void (*visit)(void *context, const struct elf_symbol *symbol),
                            void *context);

bool elf_file_has_code(Elf *elf); /* false for a separate debug file */
bool elf_file_has_dwarf(Elf *elf);
bool elf_file_has_symbol_table(Elf *elf);

/* libdw inflates every debug section that it sees; variables' locations and macros are large. */
void elf_file_hide_unused_dwarf(Elf *elf);

#endif
