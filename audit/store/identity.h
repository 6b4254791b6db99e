/* Who a process is and who started it, from which the reporter puts runs together. */
#ifndef AUDITPROF_STORE_IDENTITY_H
#define AUDITPROF_STORE_IDENTITY_H

#include "common/recording.h"

/* The header has its pid already. `parent` is the recording that a fork came from, or NULL after an
 * exec. */
void identity_fill(struct rec_header *header, const struct rec_header *parent);

/* Before a fork, to make that quicker in the child. */
void identity_expect_fork(void);

/* Of this process; 0 if unknown. */
uint32_t identity_thread_count(void);

#endif
