/* Opening an ELF file, and simple questions about it. */
#ifndef AUDITPROF_SYMBOLS_ELF_FILE_H
#define AUDITPROF_SYMBOLS_ELF_FILE_H

#include "symbols/binary_private.h"
#include "symbols/byte_range.h"
#include "symbols/file_path.h"

/* Takes over `fd`, which may be -1. Returns NULL if it is not an ELF file. */
Elf *elf_file_open(int fd);

/* The ELF file that these compressed bytes hold, or NULL. */
Elf *elf_file_unpack(struct byte_range packed);

/* Has the store close it. */
void elf_file_keep(struct store *store, Elf *elf);

/* The file in which dwz put what this one shares with others. */
struct shared_file {
    const char *name; /* NULL if there is none */
    struct build_id id;
};

/* From DWARF 5's .debug_sup section. A supplement has no name there, but the same `id`. */
struct shared_file elf_file_supplement(Elf *elf);

/* A supplement's checksum stands for its build ID. */
struct build_id elf_file_build_id(Elf *elf);
/* A recording keeps only the start of a very long ID, so only that is compared. */
struct build_id build_id_as_recorded(struct build_id id);
bool build_ids_match(struct build_id a, struct build_id b);
const char *build_id_text(struct store *store, struct build_id id); /* interned hexadecimal */

unsigned elf_file_machine(Elf *elf); /* EM_NONE for NULL */

/* Steps through the sections, from NULL. `name` is never NULL. */
Elf_Scn *elf_file_next_section(Elf *elf, Elf_Scn *section, GElf_Shdr *header, const char **name);

Elf_Scn *elf_file_section(Elf *elf, const char *name, GElf_Shdr *header); /* or NULL */

/* Empty if there is no such section. Changes to the bytes stay in this process. */
struct byte_range elf_file_section_bytes(Elf *elf, const char *name);

struct elf_symbol {
    GElf_Sym entry;
    const char *name;
    bool in_code;
    bool superseded; /* an old version, kept for programs that were linked against it */
};

/* "memcpy" for "memcpy@@GLIBC_2.14". */
const char *elf_name_without_version(struct store *store, const char *name);

struct elf_symbols {
    Elf *elf;
    Elf_Data *entries, *versions;
    size_t names; /* a section */
    uint32_t count;
};

/* The table of this type, which is empty if there is none. `elf` may be NULL. */
struct elf_symbols elf_file_symbols(Elf *elf, unsigned section_type);

/* Returns false if the symbol has no name. */
bool elf_symbols_read(const struct elf_symbols *table, uint32_t index, struct elf_symbol *symbol);

/* Calls `visit` for each named symbol in that table. */
void elf_file_visit_symbols(Elf *elf, unsigned section_type,
                            void (*visit)(void *context, const struct elf_symbol *symbol),
                            void *context);

bool elf_file_has_code(Elf *elf); /* false for a separate debug file */
bool elf_file_has_dwarf(Elf *elf);
bool elf_file_has_symbol_table(Elf *elf);

/* As dwarf_getcfi_elf, for a file from elf_file_open, and quick whichever linker made it. */
struct Dwarf_CFI_s *elf_file_unwind_rules(Elf *elf);

/* Inflates the debug sections that name code, and hides the others, which are large, from libdw.
   Returns NULL, or why it cannot. */
const char *elf_file_inflate_dwarf(struct store *store, Elf *elf);

#endif
