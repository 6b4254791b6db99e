/* From a query's inputs to a profile. */
#ifndef AUDITPROF_QUERY_LOAD_H
#define AUDITPROF_QUERY_LOAD_H

#include "files/folder.h"
#include "query/query.h"

/* What a report needs to have read. 0 is nothing. */
enum profile_need {
    NEED_FIGURES = 1 << 0,
    NEED_TREE = 1 << 1,    /* each context's parent */
    NEED_SITES = 1 << 2,   /* every site's source; this reads the binaries */
    NEED_THREADS = 1 << 3, /* DETAIL_THREADS */
    /* The same, unless the inputs are many or large: those merge by program. */
    WANT_THREADS = 1 << 4,
    NEED_WEIGHTS = 1 << 5,       /* keeps_weights */
    NEED_ONE_RUN_WHOLE = 1 << 6, /* WANT_THREADS holds however many processes it has */
};

enum { DETAILED_INPUTS = 16, DETAILED_CONTEXTS = 50000 };

/* Zero it and set `query`. With no inputs, it keeps to the run that was the latest at first. */
struct source {
    const struct query *query;
    char *latest_file; /* the name of one recording of that run; to be freed */
};

/* Reads the inputs anew. The caller frees `*profile`, which is NULL after an error. */
struct error *load_profile(struct source *source, unsigned needs, struct profile **profile);

/* Opens the default folder and finds the latest run in it, or the one that --run names. Close the
   folder after an error too. */
struct error *load_open_run(struct source *source, struct folder *folder, uint32_t *run);

/* Opens an input, or the default folder if there are none. Close it after an error too. */
struct error *load_open_folder(const struct query *query, size_t input, struct folder *folder);

/* What rows by these keys need. */
unsigned load_row_needs(unsigned keys);

#endif
