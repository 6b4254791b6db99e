/* A table as RFC 4180 CSV. */
#ifndef AUDITPROF_FORMATS_CSV_TABLE_H
#define AUDITPROF_FORMATS_CSV_TABLE_H

#include "formats/table.h"

void csv_table_write(FILE *stream, const struct table *table);

#endif
