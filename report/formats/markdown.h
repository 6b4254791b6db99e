/* A table as GitHub's and GitLab's Markdown. No text in it becomes markup, a link or a mention. */
#ifndef AUDITPROF_FORMATS_MARKDOWN_H
#define AUDITPROF_FORMATS_MARKDOWN_H

#include "formats/table.h"

/* Columns with no value in any row are left out. */
void markdown_write(FILE *stream, const struct table *table);

#endif
