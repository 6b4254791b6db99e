/* Decides how much of an object's code is searched for calls through the GOT. Reading all code
   would double the start-up time of most programs, and find nothing. */
#ifndef AUDITPROF_PATCH_GOT_SEARCH_H
#define AUDITPROF_PATCH_GOT_SEARCH_H

#include "loader/slot_table.h"

/* If not, only the linker's stubs are searched. */
bool got_search_is_whole(const struct slot_table *table);

#endif
