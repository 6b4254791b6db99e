/* Names in the recording the functions that have a route on which they are not counted. Under the
   loader's lock. */
#ifndef AUDITPROF_LOADER_GAPS_H
#define AUDITPROF_LOADER_GAPS_H

#include "record/object.h"

/* Once for each name. `reason` is a constant. */
void gaps_note(struct object *definer, const char *name, const char *reason);
/* Writes what is still held back. */
void gaps_flush(void);

#endif
