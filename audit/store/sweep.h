/* Moves the small recordings of ended processes into a pack, since a file takes whole pages. A
   process cannot do that for itself: it may count until its last instruction, or be killed. So
   processes that start do it, now and then. Each file is removed only once its pack is whole. */
#ifndef AUDITPROF_STORE_SWEEP_H
#define AUDITPROF_STORE_SWEEP_H

#include "base/compiler.h"

/* Does nothing most times, and nothing in a folder with few files unless room is short. */
void sweep_sometimes(uint32_t pid, uint64_t unix_ns, bool is_short_of_room);

#endif
