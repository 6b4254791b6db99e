/* Answers questions on x86-64 code without decoding it from its start. */
#ifndef AUDITPROF_PLAN_X86_SEARCH_H
#define AUDITPROF_PLAN_X86_SEARCH_H

#include "plan/code_map.h"

enum suspect_kind { SUSPECT_CALL, SUSPECT_JUMP, SUSPECT_OPERAND };

/* Bytes that refer to a watched address, if they are an instruction's displacement. */
struct x86_suspect {
    uint64_t target; /* an operand's may be a little higher */
    uint32_t field_at;
    enum suspect_kind kind;
};

struct x86_suspects {
    struct x86_suspect *items;
    size_t count, capacity;
};

/* Tries every offset, so it misses no instruction that reaches an address with MARK_WATCHED.
   Replaces what `suspects` held. */
void x86_search_suspects(const struct code_map *map, const struct code_span *code,
                         struct x86_suspects *suspects);

/* An offset, at or shortly before `at`, where decoding from the start would begin an instruction.
 */
size_t x86_search_boundary(const struct code_span *code, size_t at);

#endif
