/* Which function of a baseline is which function of a later profile. */
#ifndef AUDITPROF_GATE_PAIRING_H
#define AUDITPROF_GATE_PAIRING_H

#include "gate/tallies.h"

/* One is NULL for a function that is new or has vanished. */
struct pair {
    const struct tally *before, *after;
};

/* Every tally is in one pair. Names must be equal. Among functions of one name, those of the same
   library pair first, then those of similar libraries, then any: a function may have moved. */
struct pairing {
    const struct tallies *before, *after;
    ARRAY(struct pair) pairs;
};

struct pairing pairing_of(const struct tallies *before, const struct tallies *after);

/* A finding about the pair, with no figures yet. */
struct finding pairing_finding(const struct pairing *pairing, const struct pair *pair,
                               enum check check, enum measure measure);

void pairing_free(struct pairing *pairing);

#endif
