/* Finds the files behind a recorded object. A file that does not match the recording is never
   used. Nothing is opened or parsed before it is needed. */
#ifndef AUDITPROF_SYMBOLS_BINARY_H
#define AUDITPROF_SYMBOLS_BINARY_H

#include "symbols/finder.h"

#include <elf.h>

struct binary;
struct Elf;

/* The object that a recording names; never NULL, and the same for the same path and build ID. With
   no build ID, a file modified after `recorded_unix_ns` (0 if unknown) counts as rebuilt. */
struct binary *finder_recorded(struct finder *finder, const char *path, const uint8_t *build_id,
                               size_t build_id_bytes, uint64_t recorded_unix_ns);

/* Whatever file is at `path` now, inside the sysroot if there is one. Never NULL. */
struct binary *finder_current(struct finder *finder, const char *path);

const char *binary_path(const struct binary *binary); /* as given to the finder */
const char *binary_file_name(const struct binary *binary);

/* Returns the length, 0 if there is none. */
size_t binary_build_id(struct binary *binary, const uint8_t **bytes);

/* ELF e_machine; EM_NONE if no file was found. */
unsigned binary_machine(struct binary *binary);

/* Each is NULL if not found. A separate debug file has symbols but no code. */
struct Elf *binary_elf(struct binary *binary);
struct Elf *binary_debug_elf(struct binary *binary);
/* The file with the most symbols: one of those two, or the MiniDebugInfo inside the first. */
struct Elf *binary_symbol_elf(struct binary *binary);

/* Whether its code was found, but only the exported functions have names. */
bool binary_is_stripped(struct binary *binary);

/* As against a library, even one that can be run. */
bool binary_is_program(struct binary *binary);

/* What has kept names from being found so far. Opens nothing. */
struct binary_shortfall {
    bool was_read;
    bool is_stripped_program;
    const char *problem; /* a notice, or NULL */
};
struct binary_shortfall binary_shortfall(const struct binary *binary);

/* The first program header of this type. */
bool binary_program_header(struct binary *binary, unsigned type, Elf64_Phdr *header);

struct segment {
    uint64_t address;
    const uint8_t *bytes;
    size_t size;
    bool executable;
};

/* The loaded segment whose file bytes include `address`, or NULL. */
const struct segment *binary_segment(struct binary *binary, uint64_t address);

struct code_section {
    uint64_t address;
    uint64_t size;
    bool is_plt;
};

/* Empty if the section headers were cut off, and there is no debug file. */
const struct address_list *binary_code_sections(struct binary *binary);
const struct code_section *binary_code_section(struct binary *binary,
                                               uint64_t address); /* or NULL */
bool binary_is_plt(struct binary *binary, uint64_t address);

/* The file's bytes at an ELF address, and how many follow in that segment; NULL if none. */
const uint8_t *binary_bytes(struct binary *binary, uint64_t address, size_t *available);

/* Reads a little-endian number of 1 to 8 bytes. */
bool binary_read(struct binary *binary, uint64_t address, size_t bytes, uint64_t *value);

#endif
