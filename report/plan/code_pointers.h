/* Where indirect jumps may land: the entries of jump tables, and code addresses kept in data. When
   in doubt they mark too much, which costs a patch and never safety. */
#ifndef AUDITPROF_PLAN_CODE_POINTERS_H
#define AUDITPROF_PLAN_CODE_POINTERS_H

#include "plan/code_map.h"

struct owned_tables {
    struct owned_table *items;
    size_t count, capacity;
};

void code_pointers_find_tables(struct code_map *map, struct routine *routine,
                               struct owned_tables *tables);

/* Once all are found, since a table ends where the next begins. */
void code_pointers_mark_tables(struct code_map *map, struct owned_tables *tables);

void code_pointers_mark_data(struct code_map *map);

#endif
