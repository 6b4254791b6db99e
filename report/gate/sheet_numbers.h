/* The counts and times in a sheet. A column holds times if its name ends in "_ns". */
#ifndef AUDITPROF_GATE_SHEET_NUMBERS_H
#define AUDITPROF_GATE_SHEET_NUMBERS_H

#include "gate/sheet.h"

struct sheet_numbers {
    const struct sheet *sheet;
    char decimal_mark; /* 0 if the sheet's other numbers do not settle what 1.000 or 1,000 is */
};

struct sheet_numbers sheet_numbers_of(const struct sheet *sheet);

/* A whole count, or a time in ns, which may be written with another unit; NAN for an empty cell.
   The error names the line, the column and the value. */
struct error *sheet_number(const struct sheet_numbers *numbers, const struct sheet_row *row,
                           size_t column, double *number);

#endif
