/* A table as a JSON document; docs/exports.md has the schema. */
#ifndef AUDITPROF_FORMATS_JSON_TABLE_H
#define AUDITPROF_FORMATS_JSON_TABLE_H

#include "formats/table.h"

void json_table_write(FILE *stream, const struct table *table);

#endif
