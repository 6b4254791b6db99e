/* Numbers as spreadsheets show them: 1234567, 1,234,567, 1.234.567,5, 1 234 567, 1'234, 1.2E+06. */
#ifndef AUDITPROF_GATE_NUMERAL_H
#define AUDITPROF_GATE_NUMERAL_H

#include <stdbool.h>

/* Reads the number at the start of `text`, with '.' or ',' as `decimal_mark`. Returns what follows
   it, or NULL if there is no number or its digits are grouped wrongly. It has no sign. */
const char *numeral_read(const char *text, char decimal_mark, double *number);

/* Passes spaces, no-break spaces and tabs. */
const char *numeral_skip_spaces(const char *text);

#endif
