/* The numbers in a sheet. A column's name tells times ("_ns") and sizes ("bytes") from counts. */
#ifndef AUDITPROF_GATE_SHEET_NUMBERS_H
#define AUDITPROF_GATE_SHEET_NUMBERS_H

#include "gate/sheet.h"

struct sheet_numbers {
    const struct sheet *sheet;
    char decimal_mark; /* 0 if the sheet's other numbers do not settle what 1.000 or 1,000 is */
};

struct sheet_numbers sheet_numbers_of(const struct sheet *sheet);

/* A count, or a time in ns or size in bytes, which may have another unit; NAN for an empty cell.
   The error names the line, the column and the value. */
struct error *sheet_number(const struct sheet_numbers *numbers, const struct sheet_row *row,
                           size_t column, double *number);

#endif
