/* A baseline from the reporter's own CSV, by symbol, caller or site. Only the columns symbol and
   calls are required, and those that the gate has no use for are passed over. */
#ifndef AUDITPROF_GATE_BASELINE_CSV_H
#define AUDITPROF_GATE_BASELINE_CSV_H

#include "base/error.h"
#include "profile/profile.h"

struct baseline {
    struct profile *profile;
    bool from_table, has_callers;
};

/* Makes a profile of one run, the mean of those that the rows sum. The caller frees it, after an
   error too. */
struct error *baseline_csv_parse(struct baseline *baseline, const char *bytes, size_t size);

#endif
