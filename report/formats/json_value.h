/* The project's text and table cells as JSON. What is returned is a new reference. */
#ifndef AUDITPROF_FORMATS_JSON_VALUE_H
#define AUDITPROF_FORMATS_JSON_VALUE_H

#include "formats/table.h"

#include <jansson.h>

/* Made valid as by text_clean; null for NULL. */
json_t *json_text(const char *text);

json_t *json_texts(const char *const *texts, size_t count);

/* The value that CSV shows; null for an empty cell. */
json_t *json_cell(const struct cell *cell, enum column_type type);

/* An object with the cells of the columns that have a key. */
json_t *json_row(const struct table *table, size_t row);

void json_write_document(FILE *stream, const json_t *document);

#endif
