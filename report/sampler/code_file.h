/* The files that sampled processes have mapped as code, and how to leave a frame in them. */
#ifndef AUDITPROF_SAMPLER_CODE_FILE_H
#define AUDITPROF_SAMPLER_CODE_FILE_H

#include "base/memory.h"
#include "base/string_pool.h"
#include "sampler/events.h"

#include <elfutils/libdw.h>

enum code_role { CODE_PROGRAM, CODE_LOADER, CODE_VDSO, CODE_MODULE };

/* Nearly always the frame address is register `number` plus `offset`, and register `number` was
   saved at the frame address plus `offset`. Any other rule is a DWARF expression. */
struct register_rule {
    uint16_t number, count;
    int32_t offset;
    Dwarf_Op *operations; /* NULL for the usual rule */
};

/* Holds at one instruction. Registers with no rule keep their values. */
struct unwind_rule {
    struct register_rule frame_address;
    ARRAY(struct register_rule) registers;
    unsigned return_register;
    bool is_known, is_outermost;
    bool is_signal_frame; /* its caller was interrupted, and made no call */
};

struct code_file {
    const char *path;
    const char *build_id; /* in hexadecimal; "" if there is none, or until the file is opened */
    enum code_role role;
    bool was_opened;
    Elf *elf; /* NULL if it is gone, or is not what was mapped */
    Dwarf_CFI *tables;
    struct index_map rule_indexes;
    ARRAY(struct unwind_rule) rules;
};

/* Empty when zeroed. */
struct code_files {
    ARRAY(struct code_file *) files;
    struct index_map indexes;
    struct string_pool strings;
};

/* The mapping's file, which is not opened before it is needed. */
struct code_file *code_files_get(struct code_files *files, const struct event_map *map);
void code_files_free(struct code_files *files);

/* The ELF address of the code at a file offset. Returns false if the file cannot be read. */
bool code_file_address(struct code_files *files, struct code_file *file, uint64_t offset,
                       uint64_t *address);

/* The ELF address at which the last segment ends. These two need code_file_address to have
   succeeded. */
uint64_t code_file_end(const struct code_file *file);

/* NULL if the file's unwind tables have none. It lasts until the next call. */
const struct unwind_rule *code_file_rule(struct code_file *file, uint64_t address);

#endif
