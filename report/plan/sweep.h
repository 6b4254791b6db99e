/* Decodes code from its start, and fills a code map's marks and facts with what it shows. */
#ifndef AUDITPROF_PLAN_SWEEP_H
#define AUDITPROF_PLAN_SWEEP_H

#include "plan/code_pointers.h"

/* Zeroed at first, but for the map. */
struct sweep {
    struct code_map *map;
    ARRAY(struct direct_call {
        uint32_t caller;    /* a routine's index */
        uint32_t callee_at; /* from the map's start */
    })
    calls;
    struct owned_tables tables;
};

/* Does nothing the second time. */
void sweep_piece(struct sweep *sweep, struct piece *piece);

/* Only finds whether the routine needs what its caller left in the scratch registers. */
void sweep_entry(struct code_map *map, const struct routine *routine);

/* Only marks what the instruction refers to. */
void sweep_instruction(struct code_map *map, const struct instruction *instruction);

/* Marks what follows from all the pieces together, and frees the sweep. */
void sweep_finish(struct sweep *sweep);

#endif
