/* The moment when new objects are relocated and none of their constructors has run. Only then do
   their slots show which functions they reach. Under the loader's lock. */
#ifndef AUDITPROF_LOADER_READY_H
#define AUDITPROF_LOADER_READY_H

#include "record/object.h"

/* When the object opens. */
void ready_expect(struct object *object, bool is_starting);

/* After that, in a dlopen: times it up to that moment, or until it fails and is ended. */
void ready_time_dlopen(const struct object *object, uintptr_t loader_address);
void ready_end_dlopen(void);

/* At that moment in start-up. After a dlopen it is called unasked. */
void ready_take_objects(void);

#endif
