/* What an object's unwind tables (.eh_frame) say of its frames. */
#ifndef AUDITPROF_PLAN_FRAME_RULES_H
#define AUDITPROF_PLAN_FRAME_RULES_H

#include "symbols/binary.h"

struct Dwarf_CFI_s;

/* The caller's stack pointer is a register plus an offset. */
struct frame_rule {
    int dwarf_register; /* -1 if it takes more than that to find */
    int64_t offset;
    bool has_caller; /* false for a signal frame, and for a thread's first */
};

/* NULL if there are no tables, which the other functions accept. */
struct Dwarf_CFI_s *frame_rules_open(struct binary *binary);
void frame_rules_close(struct Dwarf_CFI_s *rules);

/* Returns false if the tables do not cover the address. */
bool frame_rule_at(struct Dwarf_CFI_s *rules, uint64_t address, struct frame_rule *rule);

#endif
