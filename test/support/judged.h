/* What the tests and fuzz targets of the gate share. */
#ifndef AUDITPROF_TEST_JUDGED_H
#define AUDITPROF_TEST_JUDGED_H

#include "gate/judge.h"

/* Judges a small profile against a baseline or a budget, either of which may be NULL, and writes
   the verdict in every format to nowhere. */
void judged_against(const struct baseline *baseline, const struct budget *budget);

#endif
