/* Asks the kernel what a thread and the process have used: processor time, waits, page faults and
   memory. Signal-safe. */
#ifndef AUDITPROF_RECORD_USAGE_H
#define AUDITPROF_RECORD_USAGE_H

#include "record/thread.h"

/* For a thread state that this thread has just taken. Returns the processor time that it has used.
 */
uint64_t usage_start(struct thread *thread);

/* What the thread has used between its previous reading and `ticks`. Unless `is_exact`, it asks for
   the processor time only after a switch. Owner only. */
struct usage usage_read(struct thread *thread, uint64_t ticks, bool is_exact);

/* From another thread, as the process ends. */
void usage_read_last(struct thread *thread);

uint64_t usage_process_cpu_ns(void);
/* Less the module's own. 0 if unknown. */
uint64_t usage_peak_bytes(void);

#endif
