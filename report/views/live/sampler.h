/* Successive readings of a request's inputs, and what happened between the latest two. */
#ifndef AUDITPROF_VIEWS_LIVE_SAMPLER_H
#define AUDITPROF_VIEWS_LIVE_SAMPLER_H

#include "cli/request.h"

/* Zero it and set `request`. */
struct sampler {
    struct request *request;
    struct profile *whole;  /* the latest reading */
    struct profile *change; /* NULL until the second */
    uint64_t change_ns;     /* the time that `change` covers */
    uint64_t read_at_ns;    /* when the latest reading began, by clock_now_ns */
    bool is_running;        /* some process was alive then */
};

/* An error leaves the sampler as it was. */
struct error *sampler_read(struct sampler *sampler);

void sampler_free(struct sampler *sampler);

#endif
