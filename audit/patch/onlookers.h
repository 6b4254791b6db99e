/* Who else could notice a patch: other threads, and tools that watch the code. Under the loader's
   lock. */
#ifndef AUDITPROF_PATCH_ONLOOKERS_H
#define AUDITPROF_PATCH_ONLOOKERS_H

#include "base/compiler.h"

/* Whether no other thread can be in the middle of a function's first instructions. */
bool onlookers_threads_are_asleep(void);
/* That answer holds until this is called. */
void onlookers_forget(void);

/* Whether a debugger is attached, which may set a breakpoint on any instruction. */
bool onlookers_include_debugger(void);

#endif
