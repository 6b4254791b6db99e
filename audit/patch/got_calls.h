/* Counts calls that skip the PLT: -fno-plt and Rust code, and the linker's .plt.got stubs. Also
   those through PLT slots that the loader fills without auditing them.

   Their GOT slot also gives the function's address, so it must keep its value. Instead, each
   instruction that only calls through the slot is pointed at a shadow slot, which holds an entry
   stub. Whatever is left is named in the recording. */
#ifndef AUDITPROF_PATCH_GOT_CALLS_H
#define AUDITPROF_PATCH_GOT_CALLS_H

#include "record/object.h"

/* At la_objopen, before anything else changes the object's code. */
void got_calls_open(struct object *object);

#endif
