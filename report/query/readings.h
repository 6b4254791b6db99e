/* Successive readings of running programs, and what happened between the latest two. They only
   read the recordings, so the programs never wait for them. */
#ifndef AUDITPROF_QUERY_READINGS_H
#define AUDITPROF_QUERY_READINGS_H

#include "query/load.h"

/* Zero it and set `source`. */
struct readings {
    struct source *source;
    struct profile *weights; /* the latest reading, fit to be subtracted */
    struct profile *whole;   /* the latest reading */
    struct profile *change;  /* NULL until the second */
    uint64_t change_ns;      /* the time that `change` covers */
    uint64_t read_at_ns;     /* when the latest reading began, by clock_now_ns */
    bool is_running;         /* some process was alive then */
};

/* An error leaves the readings as they were. */
struct error *readings_take(struct readings *readings);

void readings_free(struct readings *readings);

/* Waits for the query's interval, and gives what happened in it. The caller frees `*profile`. */
struct error *readings_of_interval(struct source *source, struct profile **profile);

#endif
