/* What the recorder does as a process starts, forks and ends. Signal-safe. */
#ifndef AUDITPROF_RECORD_LIFE_H
#define AUDITPROF_RECORD_LIFE_H

#include "base/compiler.h"

/* Once the recording is open. */
void life_start(void);
/* When the first constructor is about to run. */
void life_mark_loaded(void);
/* The process is about to exit, to execute another program, or to forbid the clock. */
void life_mark_end(bool is_exit);

/* The call at `sp` makes a process or a thread. Unless it `may_fork_unnoticed` or will share the
   thread pointer, this only makes sure that the caller has its thread state by then. */
void life_expect_clone(uintptr_t sp, bool may_fork_unnoticed, bool shares_thread_pointer);

#endif
