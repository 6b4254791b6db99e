/* A thread's records, read and checked, with the calls that were still in progress. */
#ifndef AUDITPROF_FILES_STAGED_THREAD_H
#define AUDITPROF_FILES_STAGED_THREAD_H

#include "files/estimate.h"
#include "files/recording_parser.h"

struct staged_context {
    struct rec_context record;
    struct rec_site site;
    rec_offset offset;
    double unfinished_ticks; /* the durations so far of the calls that have not returned */
    double wait_ticks, faults;
    uint64_t errors;
};

struct staged_tally {
    uint32_t context;
    struct rec_tally record;
};

struct running_call {
    uint32_t context;
    uint64_t began_ticks;
    double ticks;
    bool is_estimate;
};

struct staged_thread {
    struct rec_thread record;
    uint64_t end_ticks;
    double last_wait_ticks; /* between its latest event and its end */
    struct call_costs costs;
    ARRAY(struct staged_context) contexts; /* the root first, and parents before children */
    struct context_sums *sums;             /* one for each */
    ARRAY(struct staged_tally) tallies;    /* of errors, locks and gaps */
    ARRAY(struct running_call) running;    /* the outermost first */
};

/* Check the parser's fault afterwards. There is then at least the root. */
void staged_thread_read(struct parser *parser, rec_offset offset, struct staged_thread *thread);
void staged_thread_free(struct staged_thread *thread);

/* The index of the context at an offset, or NO_INDEX. */
uint32_t staged_thread_find(const struct parser *parser, const struct staged_thread *thread,
                            rec_offset offset);

#endif
