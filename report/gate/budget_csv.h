/* A budget from a sheet with the columns symbol, library, note and max_MEASURE. */
#ifndef AUDITPROF_GATE_BUDGET_CSV_H
#define AUDITPROF_GATE_BUDGET_CSV_H

#include "base/error.h"
#include "gate/budget.h"

enum { BUDGET_MAX_ROWS = 10000 };

/* Fills an empty budget. Free it after an error too. */
struct error *budget_csv_parse(struct budget *budget, const char *bytes, size_t size);

#endif
