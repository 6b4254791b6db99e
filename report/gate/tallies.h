/* A profile as the gate sees it: each function's figures, run by run. */
#ifndef AUDITPROF_GATE_TALLIES_H
#define AUDITPROF_GATE_TALLIES_H

#include "gate/verdict.h"
#include "profile/summary.h"

/* Verdicts must not depend on whether the profile's own names were demangled. Each function returns
   text to free, or NULL for a name that is not mangled. */
struct demangler {
    char *(*full)(const char *name);
    char *(*plain)(const char *name); /* with no parameters */
};

/* The functions that have one stable name in one library, whatever its version. */
struct tally {
    const char *name, *library; /* stable */
    uint32_t function;          /* the first of them */
    struct figures *runs;
};

struct tallies {
    const struct profile *profile;
    const bool *selected; /* as for rows_group */
    size_t run_count;
    struct summary summary;
    ARRAY(struct tally) tallies; /* only those that were called */
    uint32_t *tally_of_function; /* NO_INDEX where there is none */
    struct string_pool strings;
};

/* Keeps both pointers. */
struct tallies tallies_of(const struct profile *profile, const bool *selected,
                          const struct demangler *demangler);

/* Writes one value for each run. A NULL tally stands for a function that was never called. */
void tallies_measure(const struct tallies *tallies, const struct tally *tally, enum measure measure,
                     double *values);
struct spread tallies_spread(const struct tallies *tallies, const struct tally *tally,
                             enum measure measure);

/* A finding that has the tally's names and no figures yet. It refers to neither profile. */
struct finding tallies_finding(const struct tallies *tallies, const struct tally *tally,
                               enum check check, enum measure measure);

void tallies_free(struct tallies *tallies);

#endif
