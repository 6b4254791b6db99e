/* The code in one process's address space, as the kernel reported it. */
#ifndef AUDITPROF_SAMPLER_SPACE_H
#define AUDITPROF_SAMPLER_SPACE_H

#include "sampler/code_file.h"

struct mapping {
    uint64_t start, end, offset;
    struct code_file *file; /* NULL for generated code */
};

/* Empty when zeroed. */
struct space {
    ARRAY(struct mapping) mappings; /* by address */
    struct code_file *program;      /* the first file mapped */
    /* The module's stubs lie in its zero-filled data, which the kernel reports with no file. */
    struct code_file *module;
    uint64_t module_start, module_end;
    /* Words of the module's data, as last read: each return stub's real return address. */
    struct index_map word_indexes;
    ARRAY(uintptr_t) words;
    ARRAY(struct mapping) trampolines; /* what the module added for the entries that it patches */
};

enum code_kind { IN_NOTHING, IN_FILE, IN_UNREADABLE_FILE, IN_GENERATED_CODE, IN_TRAMPOLINE };

struct code {
    enum code_kind kind;
    struct code_file *file;
    uint64_t address; /* an ELF address, if IN_FILE; else 0 */
};

void space_map(struct space *space, struct code_files *files, const struct event_map *map);

/* For the child of a fork. */
struct space space_copy(const struct space *space);
void space_free(struct space *space);

struct code space_code_at(const struct space *space, struct code_files *files, uint64_t address);

/* Reads the module's data from the living process. Once that has ended, only words that were read
   before are known. Returns false for any other address. */
bool space_read_module(struct space *space, pid_t tid, uintptr_t address, uintptr_t *word);

#endif
