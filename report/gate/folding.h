/* Functions with equal code, which a linker may fold into one that has all their names. */
#ifndef AUDITPROF_GATE_FOLDING_H
#define AUDITPROF_GATE_FOLDING_H

#include "gate/tallies.h"
#include "query/names.h"
#include "symbols/function_table.h"

/* Finds all names of a function that --functions counted. Returns how many there are: 0 for any
   other function, or if its file is gone. */
size_t folding_aliases(struct names *binaries, const struct profile *profile,
                       const struct function *function, const struct function_symbol **aliases);

/* Makes one tally in `other` of the functions that are one in `folded`, under that one's name. */
void folding_follow(struct names *binaries, const struct tallies *folded, struct tallies *other);

#endif
