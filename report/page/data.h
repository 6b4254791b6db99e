/* Writes the page's data, piece by piece, so that it is never all in memory. */
#ifndef AUDITPROF_PAGE_DATA_H
#define AUDITPROF_PAGE_DATA_H

#include "profile/figures.h"

#include <jansson.h>

/* Writes `before`, then JSON that cannot end the script element around it. Frees the value. */
void data_write(FILE *stream, const char *before, json_t *value);

/* Writes a comma before each of the numbers that Sums.read in script/sums.js takes. */
void data_write_sums(FILE *stream, const struct figures *figures);

/* Does nothing for NO_INDEX. */
void data_set_index(json_t *object, const char *key, uint32_t index);

#endif
