/* Which function of a baseline is which function of a later profile. */
#ifndef AUDITPROF_GATE_PAIRING_H
#define AUDITPROF_GATE_PAIRING_H

#include "gate/tallies.h"

/* One is NULL for a function that is new or has vanished. */
struct pair {
    const struct tally *before, *after;
};

/* Every tally is in one pair. Namesakes pair by their calls. A function may have moved to another
   library, and one in rebuilt code may have been renamed. */
struct pairing {
    const struct tallies *before, *after;
    ARRAY(struct pair) pairs;
};

struct pairing pairing_of(const struct tallies *before, const struct tallies *after);

/* A finding about the pair, with no figures yet. */
struct finding pairing_finding(struct verdict *verdict, const struct pairing *pairing,
                               const struct pair *pair, enum check check, enum measure measure);

/* Gives a finding the change from one side's values to the other's, and frees both. Returns false
   if any is NAN. */
bool pairing_take_change(const struct pairing *pairing, enum design design, double *before,
                         double *after, struct finding *finding);

void pairing_free(struct pairing *pairing);

#endif
