/* Counts a context's calls by the file that each was for. Owner only. */
#ifndef AUDITPROF_RECORD_FILE_USE_H
#define AUDITPROF_RECORD_FILE_USE_H

#include "record/thread.h"

/* Counts the edge's latest call, whose arguments it holds, and sets its `file_use`. */
void file_use_enter(struct thread *thread, struct edge *edge, const struct edge *caller);

void file_use_add_outcome(struct rec_file_use *use, uint64_t bytes, bool has_failed);
void file_use_add_times(struct rec_file_use *use, int64_t ticks, int64_t own_ticks,
                        const struct usage *usage);

#endif
