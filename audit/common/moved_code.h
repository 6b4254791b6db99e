/* The instructions that a patch replaced, rewritten to run elsewhere. Freestanding and
   signal-safe. Empty when zeroed. */
#ifndef AUDITPROF_COMMON_MOVED_CODE_H
#define AUDITPROF_COMMON_MOVED_CODE_H

#include "plan.h"

/* A patch replaces five instructions at most, and only the last can be a call or a long one. Two of
   arch_append_check's sequences fit too. */
enum { MOVED_MAX_BYTES = 56, MOVED_MAX_RELOCATIONS = 4, MOVED_MAX_ORIGINS = 8 };

/* As struct plan_origin, with a whole address. */
struct moved_origin {
    uint64_t address;
    uint32_t at;
    uint32_t pushed_bytes;
};

struct moved_code {
    uint8_t size, relocation_count, origin_count;
    uint8_t bytes[MOVED_MAX_BYTES];
    struct plan_relocation relocations[MOVED_MAX_RELOCATIONS];
    struct moved_origin origins[MOVED_MAX_ORIGINS];
};

/* Returns where they went. */
static inline uint8_t *moved_append(struct moved_code *moved, const void *code, size_t bytes)
{
    uint8_t *start = moved->bytes + moved->size;

    moved->size += bytes;
    return __builtin_memcpy(start, code, bytes);
}

static inline void moved_append_word(struct moved_code *moved, uint32_t word)
{
    moved_append(moved, &word, sizeof word);
}

/* Makes the field at offset `at` refer to `target`. */
static inline void moved_refer(struct moved_code *moved, unsigned at,
                               enum plan_relocation_kind kind, uint64_t target)
{
    moved->relocations[moved->relocation_count++] = (struct plan_relocation){ target, at, kind };
}

static inline void moved_append_field(struct moved_code *moved, uint32_t word,
                                      enum plan_relocation_kind kind, uint64_t target)
{
    moved_refer(moved, moved->size, kind, target);
    moved_append_word(moved, word);
}

/* For the code that comes next. */
static inline void moved_set_origin(struct moved_code *moved, uint64_t address,
                                    uint32_t pushed_bytes)
{
    moved->origins[moved->origin_count++] =
        (struct moved_origin){ address, moved->size, pushed_bytes };
}

#endif
